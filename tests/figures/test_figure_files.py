import io
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from made_up import made_up
from PIL import Image

from reviewmine.charts import png
from reviewmine.errors import OutputError, SettingsError
from reviewmine.progress import Progress
from reviewmine.report.figures import FIGURES, draw, write_figures


class Notes(Progress):
    def __init__(self):
        super().__init__()
        self.said = []

    def note(self, message):
        self.said.append(message)


def pixels(content):
    return np.asarray(Image.open(io.BytesIO(content)).convert("RGB"), float)


def test_each_chart_that_can_be_drawn_has_two_files_and_the_others_none(tmp_path):
    notes = Notes()
    charts = write_figures(made_up(products=1), tmp_path / "figures", notes)
    assert tuple(charts) == FIGURES
    files = {f"{name}.{kind}" for name in FIGURES[:-2] for kind in ("svg", "png")}
    assert {path.name for path in (tmp_path / "figures").iterdir()} == files
    assert Image.open(tmp_path / "figures/topic-map.png").size == (1600, 900)
    assert notes.said == []


def test_a_chart_that_fails_costs_no_other(tmp_path):
    findings, notes = made_up(), Notes()
    charts = write_figures(replace(findings, places=None), tmp_path, notes)
    assert [name for name, chart in charts.items() if chart.why_not] == ["topic-map"]
    assert len(list(tmp_path.iterdir())) == 2 * (len(FIGURES) - 1)
    [note] = notes.said
    assert "topic-map" in note


def test_the_svgs_of_sixty_topics_are_small_and_share_no_names():
    svgs = [draw(made_up(60, 6, 2), name).svg for name in FIGURES]
    assert sum(map(len, svgs)) < 1_000_000
    nodes = [node for svg in svgs for node in ElementTree.fromstring(svg).iter()]
    assert {node.tag.split("}")[1] for node in nodes} == {
        "svg",
        "rect",
        "g",
        "circle",
        "path",
        "text",
    }
    assert not {"id", "class", "style"} & {name for node in nodes for name in node.attrib}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["ranking", "topic-map", "similarity", "keywords", "focus"])
def test_a_label_stays_text(name):
    labels = ('<script>"&</svg>', "$a^$ {0} \\x", "a\x00\x1b\uffff\u202eb\n电池 😍")
    chart = draw(made_up(labels=labels), name)
    root = ElementTree.fromstring(chart.svg.encode())
    assert {*labels[:2], "ab 电池 😍"} <= set(root.itertext())
    assert root.get("aria-label") == chart.alt
    assert pixels(chart.png).std() > 0


def test_the_png_shows_what_the_matplotlib_figure_shows():
    chart, content = draw(made_up(), "ranking"), io.BytesIO()
    chart.figure.savefig(content, format="png", dpi=144)
    difference = np.abs(pixels(chart.png) - pixels(content.getvalue())).max(axis=2)
    assert (difference > 100).mean() < 0.02
    assert (pixels(chart.png).min(axis=2) < 155).mean() > 0.1


def test_the_files_are_the_same_whatever_the_caller_has_drawn_or_set():
    first = draw(made_up(), "sentence-map")
    before = first.svg, first.png
    with matplotlib.rc_context({"font.family": "serif", "font.size": 30, "text.hinting": "none"}):
        first.figure.savefig(io.BytesIO())
        png._letters.cache_clear()
        second = draw(made_up(), "sentence-map")
        assert (second.svg, second.png) == before


def test_a_chart_saves_and_displays_itself(tmp_path):
    chart = draw(made_up(), "ranking")
    chart.save(tmp_path / "new/a.SVG")
    chart.save(str(tmp_path / "a.png"))
    assert (tmp_path / "new/a.SVG").read_text("utf-8") == chart._repr_svg_()
    assert (tmp_path / "a.png").read_bytes() == chart._repr_png_()
    with pytest.raises(OutputError, match=r"\.png or an \.svg"):
        chart.save(tmp_path / "a.txt")


def test_a_chart_that_is_not_there_says_why(tmp_path):
    chart = draw(made_up(products=1), "comparison")
    assert chart._repr_svg_() is chart._repr_png_() is chart.figure is None
    assert "--by" in repr(chart)
    with pytest.raises(OutputError, match="one product"):
        chart.save(tmp_path / "a.png")
    with pytest.raises(SettingsError, match="Choose from ranking, "):
        draw(made_up(), "pie")


def test_characters_that_no_font_has_get_one_note(tmp_path):
    notes, unassigned = Notes(), "\U0003fff0"
    charts = write_figures(made_up(labels=(f"Lid {unassigned}",)), tmp_path, notes)
    [note] = notes.said
    assert "install the Noto fonts" in note
    assert unassigned in charts["ranking"].svg
