import io
import random
from itertools import combinations, pairwise

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

from reviewmine.charts import fonts, theme
from reviewmine.charts.axes import Scale, x_axis
from reviewmine.charts.drawing import Box, Drawing
from reviewmine.charts.labelling import spread_out
from reviewmine.charts.png import as_png
from reviewmine.charts.text import told_apart, wrapped
from reviewmine.charts.timeline import gaps, period_name
from reviewmine.encoders import unit
from reviewmine.insights.layout import plane


def picture(text):
    drawing = Drawing("", 200, 40)
    drawing.write(10, 20, text, 20, "#000000")
    return np.asarray(Image.open(io.BytesIO(as_png(drawing))), int)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count", range(5))
def test_the_map_has_a_place_for_each_topic_even_if_they_coincide(count):
    points = plane(unit(np.ones((count, 8))))
    assert points.shape == (count, 2)
    assert np.isfinite(points).all()


def test_like_topics_lie_near_each_other():
    rng = np.random.default_rng(0)
    points = plane(unit(np.repeat(rng.normal(size=(4, 50)), 2, 0) + rng.normal(0, 0.3, (8, 50))))
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(8) * 9
    assert distances.argmin(axis=1).tolist() == [1, 0, 3, 2, 5, 4, 7, 6]


def test_markers_that_coincide_are_moved_apart():
    centres = spread_out(Box(0, 0, 400, 300), np.full((7, 2), 100.0), np.full(7, 20.0))
    assert all(np.linalg.norm(a - b) >= 40 for a, b in combinations(centres, 2))


def test_wrapping_keeps_within_the_width_and_loses_nothing_unmarked():
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(
            rng.choices(["W", "i", " ", "-", "电", "😍", "e\u0301"], k=rng.randrange(80))
        )
        width, most = rng.uniform(30, 200), rng.randint(1, 4)
        lines = wrapped(text, width, 10, most)
        assert len(lines) <= most
        assert all(fonts.text_width(line, 10) <= width for line in lines)
        kept, whole = "".join(lines).replace(" ", ""), text.replace(" ", "")
        assert kept == whole or (kept.endswith("…") and whole.startswith(kept[:-1]))


def test_long_names_that_differ_at_the_end_stay_different():
    names = [f"Tablet with a {'very ' * 20}large screen, {size} GB" for size in (16, 32)]
    assert [lines[-1] for lines in told_apart(names, 70, 9, 3)] == ["…16 GB", "…32 GB"]


def test_ticks_are_round_and_written_alike():
    drawing = Drawing("")
    x_axis(drawing, Box(0, 0, 400, 50), Scale(-0.11, 0.16, 0, 400))
    assert [text.text for text in drawing.texts] == ["−0.10", "−0.05", "0", "0.05", "0.10", "0.15"]


def test_periods_are_named_by_their_unit_and_a_break_is_noticed():
    names = [period_name("2025-10-01", unit) for unit in ("day", "month", "quarter", "year")]
    assert names == ["1 Oct 2025", "Oct 2025", "Q4 2025", "2025"]
    assert not gaps(["2025-01-01", "2025-02-01", "2025-03-01"])
    assert gaps(["1970-01-01", "2025-02-01", "2025-03-01"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("letters", ["ЖЯ", "αω", "אש", "جش", "电池", "배터", "कम"])
def test_letters_are_drawn_as_themselves_where_a_font_has_them(letters):
    if fonts.lacking(letters):
        pytest.skip("No font on this machine has these letters.")
    assert len({picture(text).tobytes() for text in (*letters, "□", " ")}) == 4


@pytest.mark.filterwarnings("error")
def test_without_a_font_a_letter_is_a_box_and_an_emoji_is_left_out(monkeypatch):
    own = fonts.font_for
    monkeypatch.setattr(
        fonts, "font_for", lambda c, bold=False: None if c in "鱻🦩" else own(c, bold)
    )
    monkeypatch.setattr(fonts, "colour_font", lambda: None)
    assert (picture("a鱻🦩") == picture("a□")).all()
    assert (picture("🦩") == 255).all()


def test_emoji_are_in_colour_where_a_font_has_them():
    if not fonts.colour_font():
        pytest.skip("This machine has no font of colour emoji.")
    assert np.ptp(picture("a 😍"), axis=2).max() > 100


def test_an_emoji_of_several_code_points_is_one():
    emoji = ["👍🏽", "👨\u200d👩\u200d👧", "🇩🇪", "❤\ufe0f", "1\ufe0f\u20e3"]
    assert fonts.EMOJI.split("a1 ▲" + "".join(emoji))[1::2] == emoji


# Rough projections of what the two commonest kinds of colour-blind eye see, in linear RGB.
@pytest.mark.parametrize("red_green", [(0.112, 0.888, 0.004), (0.293, 0.707, -0.022)])
def test_the_colours_of_stars_differ_without_red_or_green_cones(red_green):
    red, green, rest = red_green
    eye = np.array([[red, green, 0], [red, green, 0], [rest, -rest, 1]])
    linear = np.array([to_rgb(colour) for colour in theme.STARS.values()]) ** 2.2
    seen = (linear @ eye.T).clip(0) ** (1 / 2.2)
    assert min(np.linalg.norm(a - b) for a, b in pairwise(seen)) > 0.15
    assert np.linalg.norm(seen[0] - seen[-1]) > 0.5
