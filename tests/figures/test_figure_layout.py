from dataclasses import replace

import pytest
from made_up import faults, label, made_up

from reviewmine.report.figures import FIGURES, draw

BY_TOPIC = [*FIGURES[:8], "before-after", "comparison", "focus"]
MAPS = FIGURES[1:5]


def words_in(chart):
    return " ".join(text.text for text in chart.drawing.texts)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FIGURES)
@pytest.mark.parametrize(("topics", "words", "products"), [(3, 2, 3), (14, 30, 12), (60, 6, 2)])
def test_no_text_overlaps_another_or_leaves_the_figure(name, topics, words, products):
    assert faults(draw(made_up(topics, words, products), name)) == []


def test_the_measure_notices_an_overlap_and_a_cut():
    chart = draw(made_up(), "ranking")
    chart.drawing.write(30, 28, "over the title")
    chart.drawing.write(780, 5, "off the edge")
    assert faults(chart) == ["off the edge", (chart.title, "over the title")]


@pytest.mark.parametrize("name", BY_TOPIC)
def test_all_of_sixty_long_labels_are_shown_whole(name):
    shown = words_in(draw(made_up(60, 6, 2), name))
    assert [number for number in range(60) if label(number, 6) not in shown] == []


@pytest.mark.parametrize("name", MAPS)
def test_labels_keep_clear_when_all_sixty_topics_coincide(name):
    findings = made_up(60, 6, 2)
    same = replace(
        findings,
        topics=findings.topics.assign(polarity=-0.5, textblob_polarity=-0.5, subjectivity=0.4),
        places=findings.places.assign(x=1.0, y=1.0),
        sentences=findings.sentences.assign(x=1.0, y=1.0),
    )
    assert faults(draw(same, name)) == []


@pytest.mark.parametrize("name", BY_TOPIC)
def test_topics_past_sixty_are_said_to_be_left_out(name):
    findings = made_up(64, 1)
    shown = words_in(draw(findings, name))
    assert "The weightiest 60 of 64 topics." in shown
    assert set(findings.topics["label"]) & set(shown.split()) == set(findings.topics["label"][:60])


@pytest.mark.parametrize("name", [name for name in FIGURES if name not in ("comparison", "focus")])
def test_twenty_topics_fit_a_slide(name):
    drawing = draw(made_up(20, 2), name).drawing
    assert drawing.width == 800
    assert drawing.height <= 450
