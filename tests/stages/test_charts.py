from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from reviewmine.charts import as_svg, label_points, new_figure, spread_out, themed
from reviewmine.encoders import unit
from reviewmine.insights.layout import plane
from reviewmine.report.figures.first import FIGURES, ranking


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FIGURES)
@pytest.mark.parametrize("count", [0, 1, 2])
def test_each_figure_shows_however_few_topics(result, name, count):
    topics = result.topics.head(count)
    with themed():
        svg = as_svg(FIGURES[name](replace(result.findings, topics=topics)))
    shown = set(ElementTree.fromstring(svg).itertext())
    assert shown >= (set(topics["label"]) or {"No topics were found."})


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


def test_crowded_markers_and_their_labels_keep_clear_of_each_other():
    areas = np.full(7, 400.0)
    with themed():
        _, axes = new_figure("", "", 6)
        points = spread_out(axes, np.full((7, 2), 0.5), areas)
        label_points(axes, points, areas, [f"Topic {number}" for number in range(7)])
        boxes = [text.get_window_extent() for text in axes.texts]
    diameter = 20 * axes.figure.dpi / 72
    centres = axes.transData.transform(points)
    assert all(np.linalg.norm(a - b) >= diameter for a, b in combinations(centres, 2))
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_a_wide_label_stays_inside_the_ranking(result):
    with themed():
        figure = ranking(replace(result.findings, topics=result.topics.assign(label="W" * 80)))
        assert figure.axes[0].get_yticklabels()[0].get_window_extent().x0 >= 0


def test_the_ranking_says_when_it_rests_on_a_sample_by_stars(result):
    for is_sample in (False, True):
        overview = result.findings.overview | {"sample_by_stars": is_sample}
        with themed():
            svg = as_svg(ranking(replace(result.findings, overview=overview)))
        assert ("sample drawn by stars" in svg) == is_sample
