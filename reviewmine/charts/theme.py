"""Colours, type and export. Blue is always praise and orange complaints, for every eye."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

PRAISE = "#1f6fb2"
COMPLAINT = "#d1560f"
INK = "#1c2430"
MUTED = "#5d6877"
RULE = "#d9dee5"
POLARITY = LinearSegmentedColormap.from_list("polarity", [COMPLAINT, "#d5d7db", PRAISE])

_STYLE: dict[Any, Any] = {
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,  # A label may hold dollar signs.
    "axes.edgecolor": RULE,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "xtick.color": RULE,
    "ytick.color": RULE,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "svg.fonttype": "none",
    "svg.hashsalt": "reviewmine",
}
# For the scripts that DejaVu Sans lacks: those of these that are installed.
_FALLBACKS = [
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Micro Hei", "Droid Sans Fallback"),
    *("PingFang SC", "Hiragino Sans", "Arial Unicode MS"),
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI"),
]


@contextmanager
def themed() -> Iterator[None]:
    """Draw and export within this, whatever style the caller's own charts use."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        installed = set(fontManager.get_font_names())
        fallbacks = [name for name in _FALLBACKS if name in installed]
        matplotlib.rcParams["font.family"] = ["sans-serif", *fallbacks]
        yield


def new_figure(
    title: str, subtitle: str, height: float, left: float = 0.8, bottom: float = 0.65
) -> tuple[Figure, Axes]:
    """Return a titled figure ten inches wide. Sizes are in inches."""
    figure = Figure(figsize=(10, height))
    FigureCanvasAgg(figure)
    figure.text(0.02, 1 - 0.35 / height, title, fontsize=14, fontweight="bold")
    figure.text(0.02, 1 - 0.62 / height, subtitle, color=MUTED)
    box = (left / 10, bottom / height, 0.97 - left / 10, 1 - (bottom + 0.9) / height)
    return figure, figure.add_axes(box)


def fit_row_labels(axes: Axes) -> None:
    """Move the left edge of the axes, so that the widest label beside them just fits."""
    widest = max(label.get_window_extent().width for label in axes.get_yticklabels())
    box, left = axes.get_position(), 0.035 + widest / axes.figure.bbox.width
    axes.set_position((left, box.y0, box.x1 - left, box.height))


def shortened(label: str, limit: int = 32) -> str:
    """Return a label that fits a chart, without characters that XML forbids."""
    label = "".join(filter(str.isprintable, label))
    return label if len(label) <= limit else label[: limit - 1].rstrip() + "…"


def as_svg(figure: Figure) -> str:
    """Return the `<svg>` element, the same for the same figure."""
    text = io.StringIO()
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
    )
    return text.getvalue()[text.getvalue().index("<svg") :]


def as_png(figure: Figure) -> bytes:
    """Return a picture 1,600 pixels wide."""
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=160, pil_kwargs={"compress_level": 3})
    return content.getvalue()
