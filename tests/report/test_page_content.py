"""What the report and the summary hold, and what they leave out."""

import json
import random
import re

import numpy as np
import pandas as pd
import pytest
from invented import THEMES, invented_reviews
from invented_reports import GRAVE, REQUEST, changed, rendered
from markdown_it import MarkdownIt

import reviewmine
from reviewmine.charts.chart import Chart
from reviewmine.report import excerpts, page, phrasing, summary

PIECES = ["a", " ", "é", "語", "🫖", "<", '"', "\\", "\n", "\x01"]


def section(html, name):
    return re.search(f'<section[^>]* id="{name}">(.*?)</section>', html, re.S)[1]


def test_the_sections_are_in_order(html):
    assert re.findall(r'<section[^>]* id="(\w+)"', html) == [
        *("strengths", "weaknesses", "grave", "requests", "rivals", "topics"),
        *("changes", "maps", "ratings", "comparison", "method"),
    ]


def test_no_person_id_or_path_is_in_the_page(busy, findings):
    run = busy.run | {"model": {"name": "/home/someone/models/tiny"}}
    html = rendered(findings, run, ["sentence-map"])
    assert not re.search(r"Person\d|[RS]00\d\d\d|someone", html)
    assert str(busy.folder) not in html
    assert "tiny" in section(html, "method")


@pytest.mark.parametrize(
    ("reviews", "name", "reason"),
    [
        (invented_reviews().drop(columns="date"), "changes", "no dates"),
        (invented_reviews().drop(columns="stars"), "ratings", "no stars"),
        (invented_reviews().assign(date="2025-03-04"), "changes", "of one"),
        (invented_reviews(themes={"lid": THEMES["lid"]}), "comparison", "nothing to compare"),
    ],
    ids=["no dates", "no stars", "one day", "one subject"],
)
def test_a_section_that_cannot_be_drawn_says_why(offline, reviews, name, reason):
    found = reviewmine.analyze(reviews, **offline)
    html = rendered(found.findings, found.run)
    assert reason in section(html, name)
    assert found.weaknesses["quote"][0] in section(html, "weaknesses")
    assert not re.search(r"\b(nan|None)\b(?! [a-z])", html.partition("<script")[0])


def test_charts_that_fail_or_would_crowd_the_page_leave_the_rest(busy, findings):
    failed, huge = Chart("topic-map", "Topic map", why_not="It broke."), Chart("keywords", "Words")
    vars(huge)["svg"] = f"<svg>{' ' * page.MOST_BYTES}</svg>"
    html = page.render(findings, busy.run, {"topic-map": failed, "keywords": huge})
    assert "It broke." in section(html, "maps")
    assert "too large" in section(html, "maps")
    assert len(html) < 1_000_000


def random_findings(findings, rng):
    """Reviews of any length and script. Each sentence's text is its own number and some noise."""
    reviews, sentences = [], []
    for review in range(300):
        fields = {"title": "", "text": ""}
        for field, count in (
            ("title", rng.choice([0, 1, 1, 30])),
            ("text", rng.choice([1, 3, 60])),
        ):
            for _ in range(count):
                fields[field] += "🫖" * rng.choice([0] * 200 + [1] * 50 + [4000])
                said = f"{len(sentences)}:" + "".join(rng.choices(PIECES, k=rng.randrange(120)))
                start = len(fields[field])
                fields[field] += said
                topic = "rare" if len(sentences) % 1500 == 7 else "common"
                sentences.append((f"{review}", field, start, start + len(said), said, topic))
        reviews.append({"review_id": f"{review}", "product": f"製品{review}"} | fields)
    columns = ["review_id", "field", "start", "end", "text", "topic_id"]
    return changed(
        findings,
        reviews=pd.DataFrame(reviews).assign(stars=4.5, date="2025-01-01"),
        sentences=pd.DataFrame(sentences, columns=columns).assign(
            subtopic_id="", side="praise", polarity=1.0
        ),
    )


@pytest.mark.parametrize("room", [400_000, 900_000, 10**8])
def test_reviews_fit_their_room_and_offsets_hold(findings, room):
    odd = random_findings(findings, random.Random(room))
    texts, grave = odd.sentences["text"], np.arange(5, 3000, 100)
    packed = excerpts.pack(odd, "product", {"grave": grave}, room)
    assert packed.is_sample == (room < 10**8)
    assert 0.8 * room * packed.is_sample < len(packed.json.encode()) <= room
    assert "<" not in packed.json

    data = json.loads(packed.json)
    kept = pd.DataFrame(data["sentences"])
    units = [text.encode("utf-16-le") for text, *_ in data["reviews"]]
    rows = []
    for sentence in kept.itertuples():
        said = units[sentence.review][2 * sentence.start : 2 * sentence.end].decode("utf-16-le")
        rows.append(int(said.partition(":")[0]))
        assert said == texts[rows[-1]]
        is_in_title = sentence.start < data["reviews"][sentence.review][1]
        assert is_in_title == (odd.sentences["field"][rows[-1]] == "title")
    assert [rows[place] for place in data["lists"]["grave"]] == grave.tolist()
    assert set(np.flatnonzero(odd.sentences["topic_id"] == "rare")) <= set(rows)
    assert packed.is_sample or rows == list(range(len(texts)))


def test_the_page_keeps_to_its_size_whatever_else_it_holds(busy, findings, monkeypatch):
    whole = len(rendered(findings, busy.run, []).encode())
    monkeypatch.setattr(page, "MOST_BYTES", whole - 20_000)
    assert len(rendered(findings, busy.run, []).encode()) <= whole - 20_000


def test_the_summary_is_the_first_screen(busy, findings):
    text = summary.render(findings, busy.run)
    worst = findings.weaknesses.iloc[0]
    specifics = findings.remarks.specifics.query(
        "topic_id == @worst.topic_id & side == 'complaint'"
    )
    faults = "; ".join(f"{row.statement} ({row.reviews})" for row in specifics.itertuples())
    assert f"1. **{worst['label']}**: {worst['loss']:.2f} stars lost" in text
    assert f'Most often: {faults}\n   - "{worst["quote"]}"' in text
    for said in ("pools 2 products", GRAVE, f'"{REQUEST}": 3 reviews', "Acme", "complaints rose"):
        assert said in text


def test_markup_in_remarks_stays_text_in_the_summary(busy, findings):
    odd = "# <x9> [a](b) ![c](d) `e` **f** _g_ &lt;"
    tables = {
        name: table.assign(text=odd, statement=f"\u202e{odd}\n\n- h", name=odd)
        for name, table in vars(findings.remarks).items()
    }
    text = summary.render(changed(findings, remarks=changed(findings.remarks, **tables)), busy.run)
    tags = set(re.findall(r"<(\w+)", MarkdownIt().render(text)))
    assert tags == {"h1", "h2", "p", "ol", "ul", "li", "strong", "blockquote"}
    assert "\u202e" not in text
    assert "\n- h" not in text


@pytest.mark.parametrize(
    ("value", "decimals", "written"),
    [(0.14, None, "0.14"), (0.072, None, "0.072"), (0.072, 2, "0.07"), (0.003, 2, "0.003")],
)
def test_stars_are_never_rounded_to_nothing(value, decimals, written):
    assert phrasing.stars(value, decimals) == written
