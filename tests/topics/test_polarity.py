"""The heads that come with the package, on sentences that they were not trained on."""

import numpy as np
import pytest
from invented import invented_reviews

import reviewmine
from reviewmine.encoders import DEFAULT_MODEL, MULTILINGUAL_MODEL, Embedder, TransformerEncoder
from reviewmine.mining import sentiment
from reviewmine.mining.heads import load_heads

ENGLISH = {
    "The kettle isn't great.": "complaint",
    "The hinge stopped working in March.": "complaint",
    "We had to return the kettle.": "complaint",
    "Lots of customer service problems.": "complaint",
    "The handle came off in my hand.": "complaint",
    "I have had no trouble with the lid.": "praise",
    "The handle never gets hot.": "praise",
    "Not bad at all for the money.": "praise",
    "It boils a full jug in under a minute.": "praise",
    "I bought the kettle in May.": "neutral",
    "It sits next to the toaster.": "neutral",
    "I ordered the two litre version.": "neutral",
}
GERMAN = {
    "Der Deckel ist nach einer Woche abgebrochen.": "complaint",
    "Ich bin mit dem Griff nicht zufrieden.": "complaint",
    "Das Wasser kocht wunderbar schnell.": "praise",
    "Ich habe ihn im Mai gekauft.": "neutral",
}


@pytest.mark.parametrize(
    ("model", "expected"), [(DEFAULT_MODEL, ENGLISH), (MULTILINGUAL_MODEL, GERMAN)]
)
def test_sides(model, expected):
    texts = list(expected)
    vectors = Embedder(TransformerEncoder(model, precision="fp32"))(texts)
    odds = sentiment.log_odds(texts, vectors, load_heads(model), english=expected is ENGLISH)
    sides = sentiment.sides(sentiment.polarity(odds, range(len(texts))), sentiment.NEUTRAL_BAND)
    assert dict(zip(texts, sides.tolist(), strict=True)) == expected


def test_the_rest_of_a_review_decides_only_what_is_in_doubt():
    odds = np.array([[0.1, 0], [4, -3], [-4, -3], [-4, -3], [-4, -3], [0.1, 0]])
    polarity = sentiment.polarity(odds, ["a"] * 5 + ["b"])
    assert np.sign(polarity).tolist() == [-1, 1, -1, -1, -1, 1]


def test_a_mild_complaint_in_a_glowing_review_stays_one():
    odds = np.array([[-1.5, -3], [6, -3], [6, -3], [6, -3]])
    assert sentiment.polarity(odds, ["a"] * 4)[0] < -sentiment.NEUTRAL_BAND


def test_polarity_is_never_rounded_to_zero():
    assert sentiment.polarity(np.array([[-1.0, 30.0]]), ["a"])[0] < 0


def test_polarity_does_not_see_the_stars():
    reviews = invented_reviews(30)
    first, second = (
        reviewmine.analyze(reviews.assign(stars=stars), fast=True).sentences["polarity"].tolist()
        for stars in (reviews["stars"], 6 - reviews["stars"])
    )
    assert first == second
