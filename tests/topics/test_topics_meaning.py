"""What a reader would make of the bundled example, with the small real model."""

import pandas as pd
import pytest

import reviewmine
from reviewmine.mining.words import stems, word_list

# In no catalogue or glossary.
PLANTED = [
    "The built-in horoscope gives me the wrong star sign.",
    "Why does it show a horoscope every morning?",
    "My horoscope has said the same thing for a week.",
    "The daily horoscope is a lovely touch.",
    "I wish the horoscope could be set to Gemini.",
    "The horoscope for Virgo is always gloomy.",
    "We read our horoscopes to each other and laugh.",
    "Its horoscope predictions are silly.",
    "The zodiac horoscope keeps changing to Aries.",
    "There is no way to hide the horoscope.",
    "The horoscope told me to expect good luck.",
    "My wife loves the astrology horoscope.",
]
FOREIGN = [
    "La cafetera llegó tarde y además gotea por todas partes, así que no pienso volver a "
    "comprar nada de esta marca nunca más.",
    "Très bon café",
    "Muy buena cafetera, la recomiendo",
    "Sehr guter Kaffee, gerne wieder",
]
LIKE = {
    "cheap": "The price is very reasonable.",
    "dear": "The price is far too high.",
    "verdict": "Absolutely love it!",
    "aside": "My sister lives in Leeds.",
}


@pytest.fixture(scope="module")
def found(request):
    reviews = pd.read_csv(request.config.rootpath / "examples" / "invented-espresso-machine.csv")
    added = {f"planted-{k}": text for k, text in enumerate(PLANTED)}
    added |= {f"foreign-{k}": text for k, text in enumerate(FOREIGN)} | LIKE
    added = pd.DataFrame({"review_id": list(added), "text": list(added.values()), "stars": 3})
    return reviewmine.analyze(
        pd.concat([reviews, added], ignore_index=True), fast=True, stop_words=["upkeep"]
    )


@pytest.fixture(scope="module")
def topic_of(found):
    return found.sentences.groupby("review_id")["topic_id"].first()


def test_a_theme_in_no_catalogue_becomes_a_topic(found, topic_of):
    planted = topic_of[topic_of.index.str.startswith("planted")].value_counts()
    topic = found.topics.set_index("topic_id").loc[planted.index[0]]
    assert "horoscope" in topic["label"].lower()
    assert 10 <= planted.iloc[0] <= topic["reviews"] <= 20


def test_praise_and_complaint_share_a_topic(found, topic_of):
    assert topic_of["cheap"] == topic_of["dear"] == "price-and-value"


def test_verdicts_and_asides_are_not_ranked(found, topic_of):
    assert (topic_of["verdict"], topic_of["aside"]) == ("general", "")
    assert "general" not in found.topics["topic_id"].tolist()


def test_foreign_reviews_form_no_topic_and_only_long_ones_are_skipped(found, topic_of):
    skipped = found.reviews.set_index("review_id")["skipped"]
    assert skipped[skipped != ""].to_dict() == {"foreign-0": "another language"}
    assert set(topic_of[topic_of.index.str.startswith("foreign")]) <= {"", "general"}


def test_the_faults_that_were_written_in_are_the_weaknesses(found):
    worst = " ".join(found.weaknesses.head(6)["keywords"])
    assert [word for word in ("leak", "support", "grinder") if word not in worst] == []


def test_labels_are_short_and_distinct(found):
    labels = [*found.topics["label"], *found.subtopics.query("side == ''")["label"]]
    assert 8 <= len(found.topics) <= 25
    assert len(set(map(stems, labels))) == len(labels)
    assert max(len(label.split()) for label in labels) <= 5
    words = set(" ".join(found.topics["label"]).lower().split())
    assert words.isdisjoint(word_list("verdicts") - {"choice"} | {"upkeep"})
    assert "cleaning" in words


def test_keywords_hold_no_stop_words(found):
    words = " ".join(found.topics["keywords"]).replace(",", "").split()
    assert len(words) > 100
    assert word_list("stop-en").isdisjoint(words)


def test_quotes_are_of_their_topic_and_side_and_do_not_repeat(found):
    sentences = set(found.sentences[["topic_id", "side", "text"]].itertuples(index=False))
    for side, ranked in (("praise", found.strengths), ("complaint", found.weaknesses)):
        assert len(ranked) >= 3
        assert ranked["quote"].is_unique
        assert {(row.topic_id, side, row.quote) for row in ranked.itertuples()} <= sentences


def test_agreement_with_the_stars_is_stated(found):
    assert found.run["polarity_agreement"]["same_sign"] > 0.85
