"""Invented findings that fill every section of the report."""

import copy
from types import SimpleNamespace

import pandas as pd
from invented import RUST, THEMES, invented_reviews

from reviewmine.report import figures, page

EMOJI = "🫖👩‍👩‍👧 日本語"
GRAVE = "The cord plug caught fire."
REQUEST = "I wish the lid latch locked."
RIVAL = "My old Acme whistled."


def busy_reviews():
    """Two kettles over a year. The tall one starts to rust in July."""
    tall = invented_reviews(360).assign(product="Tall")
    tall.loc[181:, ["text", "stars"]] = invented_reviews(360, THEMES | RUST, seed=1)
    loved = {theme: (0.9, subjects) for theme, (_, subjects) in THEMES.items()}
    short = invented_reviews(120, loved, seed=2, prefix="S").assign(product="Short")
    reviews = pd.concat([tall, short], ignore_index=True).assign(title="")
    reviews["reviewer_name"] = [f"Person{number}" for number in reviews.index]
    reviews.loc[::7, "title"] = f"{EMOJI} handle grip"
    reviews.loc[::5, "text"] = f"{EMOJI} spout angle. " + reviews["text"]
    for rows, sentence in (([3, 400], GRAVE), ([8, 9, 11], REQUEST), ([12, 13], RIVAL)):
        reviews.loc[rows, "text"] += f" {sentence}"
    return reviews


def changed(findings, **members):
    found = copy.copy(findings)
    vars(found).update(members)
    return found


def with_remarks(findings):
    """Flag the planted sentences by hand, as the tests' encoder knows no meanings."""
    text = findings.sentences["text"]
    sentences = findings.sentences.assign(
        flag=text.map({GRAVE: "grave", REQUEST: "request"}).fillna(""),
        request=text.where(text == REQUEST, ""),
        rivals=text.map({RIVAL: "Acme, Zed"}).fillna(""),
    )
    rated = sentences.merge(findings.reviews[["review_id", "stars", "date"]])
    sided = rated[(rated["subtopic_id"] != "") & (rated["side"] != "neutral")]
    specifics = sided.groupby(["topic_id", "side", "subtopic_id"], as_index=False).agg(
        statement=("text", "min"), reviews=("review_id", "nunique")
    )
    asking, naming = (rated["review_id"][text == said].nunique() for said in (REQUEST, RIVAL))
    remarks = SimpleNamespace(
        specifics=specifics.sort_values("reviews")[::-1].groupby(["topic_id", "side"]).head(3),
        grave=rated[text == GRAVE][["review_id", "text", "stars", "date"]],
        requests=pd.DataFrame(
            [{"statement": REQUEST, "reviews": asking, "share": 0.01, "stars": 4}]
        ),
        rivals=pd.DataFrame([{"name": "Acme", "reviews": naming, "stars": 3, "quote": RIVAL}]),
    )
    return changed(findings, sentences=sentences, remarks=remarks)


def rendered(findings, run, charts=tuple(figures.FIGURES)):
    return page.render(findings, run, {name: figures.draw(findings, name) for name in charts})
