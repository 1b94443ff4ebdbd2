from dataclasses import replace

import numpy as np
import pytest
from made_up import made_up

from reviewmine.charts.theme import COMPLAINT, PRAISE, STARS, tint
from reviewmine.report.figures import FIGURES, draw

OVER_TIME = {"trends", "before-after", "stars-over-time", "star-shares", "rating-over-time"}
OF_STARS = {"stars-over-time", "star-shares", "rating-over-time", "lengths", "word-clouds"}
COMPARED = {"comparison", "focus"}


def texts(chart):
    return {text.text: text for text in chart.drawing.texts}


def said(chart):
    return " ".join(text.text for text in chart.drawing.texts)


def boxes(chart, colour):
    """The boxes of a colour, as rows of two corners, but for the key's."""
    shapes = [shape for shape in chart.drawing.shapes if shape.fill == colour]
    found = np.vstack([shape.points[:, ::2].reshape(-1, 4) for shape in shapes])
    return found[~np.isclose(found[:, 2:] - found[:, :2], 10).all(axis=1)]


def test_the_ranking_has_bars_as_long_as_the_stars_beside_their_labels():
    findings = made_up(6)
    chart = draw(findings, "ranking")
    scales = []
    for column, colour, sign in (("loss", COMPLAINT, -1), ("gain", PRAISE, 1)):
        bars, sure = boxes(chart, colour), findings.topics[findings.topics[f"{column}_low"] > 0]
        assert len(bars) == len(sure) > 1
        for name, stars in zip(sure["label"], sure[column], strict=True):
            y = texts(chart)[name].baseline
            [(start, _, end, _)] = bars[(bars[:, 1] < y) & (y < bars[:, 3])]
            scales.append(sign * (end - start) / stars)
    assert scales[0] > 0
    assert scales == pytest.approx([scales[0]] * len(scales))


def test_each_grid_places_topics_by_its_own_polarity():
    findings = made_up()
    topics = findings.topics.assign(polarity=[-0.6, 0, 0.6], textblob_polarity=[0.6, 0, -0.6])
    ours, theirs = (draw(replace(findings, topics=topics), name) for name in FIGURES[1:3])
    assert np.argsort([texts(ours)[name].x for name in topics["label"]]).tolist() == [0, 1, 2]
    assert np.argsort([texts(theirs)[name].x for name in topics["label"]]).tolist() == [2, 1, 0]
    assert {"Felt likes", "Felt dislikes", "Reported faults", "Reported merits"} <= {*texts(ours)}


def test_the_sentence_map_marks_where_each_sampled_sentence_is_drawn():
    findings = made_up()
    chart = draw(findings, "sentence-map")
    assert "a random 3,000 of the 4,500 sentences" in said(chart)
    assert chart.marks["row"].nunique() == 3000
    size = chart.drawing.width, chart.drawing.height
    marked = findings.sentences.iloc[chart.marks["row"]]
    assert np.corrcoef(marked["x"], chart.marks["x"])[0, 1] == pytest.approx(1)
    for side, colour in (("praise", PRAISE), ("complaint", COMPLAINT)):
        dots = np.vstack([s.points for s in chart.drawing.shapes if s.fill == tint(colour, 0.75)])
        places = chart.marks[["x", "y"]].to_numpy()[marked["side"] == side] * size
        assert np.array(sorted(places.tolist())) == pytest.approx(
            np.array(sorted(dots[:, :2].tolist()))
        )


def test_the_heatmap_has_each_cosine_beside_one_topic_and_under_the_other():
    findings = made_up(6)
    chart = draw(findings, "similarity")
    ids = findings.topics.set_index("label")["topic_id"]
    names = [text for text in chart.drawing.texts if text.text in ids]
    cells = [text for text in chart.drawing.texts if text.text.lstrip("−").startswith(".")]
    assert len(cells) == 15
    for cell in cells:
        beside = min(names, key=lambda name: abs(name.baseline - cell.baseline))
        above = max((name for name in names if name.x < cell.x), key=lambda name: name.x)
        cosine = findings.similarity.loc[ids[beside.text], ids[above.text]]
        assert float(cell.text.replace("−", "-")) == pytest.approx(cosine, abs=0.006)


def test_the_most_alike_topics_are_neighbours_in_the_tree():
    findings = made_up(14, 1)
    chart = draw(findings, "hierarchy")
    cosines = np.triu(findings.similarity.to_numpy(), 1)
    pair = findings.topics["label"].iloc[list(np.unravel_index(cosines.argmax(), cosines.shape))]
    order = [text for text in texts(chart) if text in set(findings.topics["label"])]
    assert np.ptp([order.index(name) for name in pair]) == 1
    assert all(name in chart.alt for name in pair)


def test_stacked_bars_are_as_high_as_the_counts_and_shares_reach_one_top():
    findings = made_up()
    for level, colour in STARS.items():
        bars = boxes(draw(findings, "stars-over-time"), colour)
        counts = findings.ratings.by_period[f"stars_{level}"]
        assert np.ptp((bars[:, 3] - bars[:, 1]) / counts[counts > 0]) < 1e-6
    assert np.ptp(boxes(draw(findings, "star-shares"), STARS[5])[:, 1]) < 1e-6


def test_a_planted_rise_is_named_and_no_other():
    for name in ("trends", "before-after"):
        chart = draw(made_up(), name)
        assert chart.alt.endswith("they rose for T0 lid.")
        assert said(chart).lower().count("rose ") == (1 if name == "trends" else 2)


def test_a_planted_win_is_marked_against_each_rival_and_no_other():
    chart = draw(made_up(), "focus")
    wins = [text for text in chart.drawing.texts if text.text in ("wins", "loses")]
    assert [text.text for text in wins] == ["wins", "wins"]
    assert all(abs(win.baseline - texts(chart)["T0 lid"].baseline) < 2 for win in wins)


@pytest.mark.parametrize("verdict", ["not discussed", "too few to tell"])
def test_what_cannot_be_told_reads_so_and_has_no_mark(verdict):
    findings = made_up()
    table = findings.comparison.table.assign(mentioned=verdict, judged=verdict)
    chart = draw(
        replace(findings, comparison=replace(findings.comparison, table=table)), "comparison"
    )
    assert said(chart).count(verdict) == 18
    assert not {PRAISE, COMPLAINT} & {shape.fill for shape in chart.drawing.shapes}


def test_each_cloud_has_its_own_words_in_its_own_colour():
    shown = texts(draw(made_up(), "word-clouds"))
    assert {"Five-star titles", "Five-star texts", "One-star titles", "One-star texts"} <= {*shown}
    assert shown["lovelylid"].x < 400 < shown["brokenlid"].x
    assert shown["lovelylid"].colour < "#8" < shown["brokenlid"].colour  # Little red, and much.


def test_a_sample_by_stars_is_stated_on_the_figures_that_it_distorts():
    findings = made_up()
    sample = replace(findings, overview=findings.overview | {"sample_by_stars": True})
    stated = {name for name in FIGURES if "sample drawn by stars" in said(draw(sample, name))}
    unharmed = {"similarity", "hierarchy", "lengths", "word-clouds"}
    assert stated == set(FIGURES) - unharmed - {"rating-over-time"}  # That one is then refused.
    assert not any("sample drawn by stars" in said(draw(findings, name)) for name in FIGURES)


def test_pooled_products_are_stated():
    assert "pooled from 3 products" in said(draw(made_up(), "ranking"))
    assert "pooled" not in said(draw(made_up(products=1), "ranking"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("given", "missing"),
    [
        ({"change": lambda reviews: reviews.assign(stars=np.nan)}, OF_STARS),
        ({"change": lambda reviews: reviews.assign(date="")}, OVER_TIME),
        ({"change": lambda reviews: reviews.assign(stars=3.0)}, {"word-clouds"}),
        (
            {"change": lambda reviews: reviews.assign(date="2025-03-03")},
            {"trends", "before-after", "rating-over-time"},
        ),
        ({"topics": 1}, {"similarity", "hierarchy"}),
        ({"products": 1, "split_at": None}, COMPARED | {"before-after"}),
    ],
)
def test_what_the_data_does_not_allow_says_why_and_the_rest_stands(given, missing):
    charts = [draw(made_up(**given), name) for name in FIGURES]
    assert {chart.name for chart in charts if chart.why_not} == missing
    assert {chart.name for chart in charts if not (chart.svg and chart.png)} == missing


def test_with_no_topics_the_ratings_stand():
    findings = made_up(unplaced=True)
    assert {name for name in FIGURES if not draw(findings, name).why_not} == OF_STARS
    assert draw(findings, "ranking").why_not == "No topics were found."
