"""What a run writes and returns."""

import json
import re
import tomllib
from collections import Counter
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import polars as pl
import pytest
from invented import WordEncoder, invented_reviews
from markdown_it import MarkdownIt

import reviewmine
from reviewmine.terminal import show_result

TOPIC_COLUMNS = (
    "topic_id label keywords reviews share praise complaints polarity subjectivity "
    "textblob_polarity stars gain gain_low gain_high loss loss_low loss_high verdict"
)
COLUMNS = {
    "topics": TOPIC_COLUMNS,
    "subtopics": TOPIC_COLUMNS + " parent",
    "sentences": "review_id field start end text topic_id subtopic_id polarity side subjectivity "
    "textblob_polarity flag",
    "reviews": "review_id product variant stars date title text verified helpful weight skipped",
}


def table(folder, name):
    return pd.read_csv(folder / f"{name}.csv", keep_default_na=False)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("name", COLUMNS)
def test_columns(written, name):
    assert set(table(written, name)) >= set(COLUMNS[name].split())


def test_the_topics_add_up_their_sentences(written):
    topics, sentences = table(written, "topics").set_index("topic_id"), table(written, "sentences")
    assert len(topics) == 5
    for id, topic in topics.iterrows():
        own = sentences[sentences["topic_id"] == id]
        assert topic["reviews"] == own["review_id"].nunique()
        assert topic["complaints"] == own["review_id"][own["side"] == "complaint"].nunique()
        assert topic["share"] == pytest.approx(topic["reviews"] / 150, abs=1e-4)
        assert topic["polarity"] == pytest.approx(own["polarity"].mean(), abs=1e-4)
    assert set(table(written, "subtopics")["parent"]) == set(topics.index)


def test_run_json(written):
    run = json.loads((written / "run.json").read_text())
    counts = run["counts"]
    assert (run["format"], run["settings"]["sentiment"], counts["reviews"]) == (1, "textblob", 150)
    parts = counts["in_topics"] + counts["general"] + counts["no_topic"]
    assert parts == counts["sentences"] == len(table(written, "sentences"))
    assert "WordEncoder" in run["model"]["name"]
    assert {"Embedding", "Finding topics"} <= run["seconds"].keys()


def test_the_report_holds_the_findings_and_requests_nothing(written, result):
    page = Page(written / "report.html")
    for text in [*result.topics["label"], *result.weaknesses["quote"], "Topic map", "Subjectivity"]:
        assert text in page.text
    assert not page.tags & {"link", "img", "iframe", "object", "embed"}
    links = {value for name, value in page.attributes if name.endswith(("href", "src"))}
    anchors = {f"#{value}" for name, value in page.attributes if name == "id"}
    assert all(link.startswith("data:image/") for link in links - anchors)
    assert not re.search(r"@import|url\((?!#)", (written / "report.html").read_text("utf-8"))


def test_the_summary_ranks_as_the_terminal_does(written, result, capsys):
    show_result(result)
    line = r"\d\. (.*): .*?; (.*)"
    ranked = re.findall(line, capsys.readouterr().out)
    summary = (written / "summary.md").read_text("utf-8").replace("**", "")
    assert len(ranked) == len(result.strengths) + len(result.weaknesses) >= 4
    assert re.findall(line, summary) == ranked


def test_the_order_of_the_rows_does_not_matter(offline, result):
    shuffled = reviewmine.analyze(invented_reviews().sample(frac=1, random_state=0), **offline)
    pd.testing.assert_frame_equal(shuffled.topics, result.topics, atol=1.1e-4)


def test_each_distinct_sentence_is_embedded_once(offline):
    encoder = WordEncoder()
    found = reviewmine.analyze(invented_reviews(), **offline | {"model": encoder})
    texts = found.sentences["text"]
    assert texts.duplicated().any()
    assert set(Counter(encoder.seen).values()) == {1}
    assert set(encoder.seen) >= set(texts)
    assert found.sentences.groupby("text")["topic_id"].nunique().max() == 1
    fresh = np.array(WordEncoder().encode(texts.tolist()))
    assert found.vectors == pytest.approx(fresh / np.linalg.norm(fresh, axis=1)[:, None], abs=1e-3)


def test_every_row_is_accounted_for_and_offsets_point_into_it(offline):
    reviews = invented_reviews().assign(title="")
    giant = "the lid hinge is bad " * 200
    texts = [None, "", "...", "👍", "Fine<br>The lid &amp; cord <3", giant, giant]
    reviews.loc[:6, "text"] = texts
    reviews.loc[5:6, ["stars", "date"]] = [1, "2025-01-01"]
    reviews.loc[7, "title"] = "Poor lid.Great spout"
    found = reviewmine.analyze(reviews, **offline)
    assert found.reviews["review_id"].tolist() == reviews["review_id"].tolist()
    skipped = found.reviews["skipped"]
    assert skipped[:7].tolist() == ["no text"] * 3 + [""] * 3 + ["duplicate"]
    assert set(found.sentences["review_id"]) == set(reviews["review_id"][skipped == ""])
    assert {"Poor lid.", "The lid & cord <3"} <= set(found.sentences["text"])
    fields = found.reviews.set_index("review_id")
    for row in found.sentences.itertuples():
        assert fields.loc[row.review_id, row.field][row.start : row.end] == row.text


def test_review_topics_joins_back_to_a_pandas_frame(offline):
    frame = invented_reviews().sample(frac=1, random_state=0)
    frame.index = pd.MultiIndex.from_arrays([frame.index % 7, frame.index.astype(str)])
    found = reviewmine.analyze(frame, since="2025-01-11", **offline)
    lid = found.topics["topic_id"][found.topics["keywords"].str.contains("lid")].item()
    joined = frame.join(found.review_topics)
    expected = frame["text"].str.contains("lid") & (frame["date"] >= "2025-01-11")
    assert joined[lid].notna().tolist() == expected.tolist()


def test_review_topics_joins_back_to_a_polars_frame(offline):
    frame = pl.from_pandas(invented_reviews())
    found = reviewmine.analyze(frame, since="2025-01-11", **offline)
    lid = found.topics["topic_id"][found.topics["keywords"].str.contains("lid")].item()
    scores = pl.from_pandas(found.review_topics.reset_index(names="index"))
    joined = frame.with_row_index().join(scores, on="index", how="left")
    expected = joined["text"].str.contains("lid") & (joined["date"] >= "2025-01-11")
    assert joined[lid].is_not_null().to_list() == expected.to_list()


def test_text_stays_text_everywhere(offline, tmp_path, capsys):
    odd = '=1+1 <x9> [red]"q" $a^$ \\ & :smile: {{7*7}}'
    reviews = invented_reviews()
    reviews["text"] = [f"{odd} {text.split('.')[0]}" for text in reviews["text"]]
    found = reviewmine.analyze(reviews, tmp_path, **offline)
    label = "=<x8>[red]$a^$ & \\ \"'</svg>"
    found.rename(found.weaknesses["topic_id"][0], label)
    quote = found.weaknesses["quote"][0]
    assert quote.startswith(odd)

    page = Page(tmp_path / "report.html")
    assert not page.tags & {"x9", "x8"}
    assert quote in page.text
    assert label in page.text
    for figure in ("ranking", "topic-map", "polarity-subjectivity"):
        assert (
            label in ElementTree.parse(tmp_path / "figures" / f"{figure}.svg").getroot().itertext()
        )

    (tmp_path / "summary.html").write_text(
        MarkdownIt().render((tmp_path / "summary.md").read_text("utf-8")), "utf-8"
    )
    summary = Page(tmp_path / "summary.html")
    assert summary.tags <= {"h1", "h2", "p", "ol", "ul", "li", "strong", "blockquote"}
    assert quote in summary.text
    assert label in summary.text

    for name in COLUMNS:
        cells = table(tmp_path, name).select_dtypes("str").stack()
        assert not cells.str.startswith("=").any()
    assert reviewmine.convert(tmp_path / "reviews.csv")["text"].equals(reviews["text"])

    topics = tomllib.loads((tmp_path / "topics.toml").read_text("utf-8"))["topics"].values()
    assert label in [topic["label"] for topic in topics]
    assert all(example.startswith(odd) for topic in topics for example in topic["examples"])

    found.findings.quotes["text"] += "\x1b[2J"
    show_result(found)
    shown = capsys.readouterr().out
    assert quote in shown
    assert label in shown
    assert "\x1b" not in shown
