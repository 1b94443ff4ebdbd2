import itertools

import pandas as pd
import pytest

import reviewmine
from reviewmine.encoders import MULTILINGUAL_MODEL
from reviewmine.mining.language import is_long_and_foreign, main_language
from reviewmine.mining.words import word_list

ENGLISH = "The lid broke after a week and nobody would answer my emails."
SPANISH = "La tapa se rompió en una semana y nadie contesta a los correos que les he mandado."
GERMAN = "Der Deckel ist nach einer Woche abgebrochen und niemand antwortet auf meine Nachricht."


@pytest.mark.parametrize(
    ("reviews", "language"),
    [
        ([ENGLISH] * 7 + [SPANISH] * 3, "en"),
        ([ENGLISH] * 3 + [SPANISH] * 7, "es"),
        ([GERMAN] * 3 + ["Top", "Super", "ok", "Cool"], "de"),
        (["Love my Echo!", "gud", "A+++", "👍"], "en"),
        (["蓋が一週間で壊れました。サポートから返事もありません。"] * 3, "other"),
    ],
)
def test_the_language_of_a_file(reviews, language):
    assert main_language(reviews) == language


def test_only_long_and_plainly_foreign_reviews_are_foreign():
    slang = (
        "gud prodct bt d chargr nt wrkng plz replce it asap, my fone is a Redmi Note and it is new"
    )
    reviews = [SPANISH, GERMAN, "Muy bueno", ENGLISH * 2, slang]
    assert list(map(is_long_and_foreign, reviews)) == [True, True, False, False, False]


def test_a_german_file_switches_model_and_says_so(caplog):
    caplog.set_level("INFO", "reviewmine")
    parts = ["Der Akku", "Der Klang", "Das Kabel", "Der Kundenservice"]
    verdicts = ["ist sehr gut", "ist wirklich toll", "ist leider schlecht", "ist eine Katastrophe"]
    pairs = itertools.product(["", " für mich", " bei uns"], parts, verdicts)
    texts = [f"{part} {verdict}{tail}." for tail, part, verdict in pairs]
    found = reviewmine.analyze(pd.DataFrame({"text": texts}))

    assert found.run["model"]["name"] == MULTILINGUAL_MODEL
    assert "Most reviews are in German" in caplog.text
    assert {"Akku", "Klang", "Kabel", "Kundenservice"} <= set(found.topics["label"])
    assert word_list("stop-de").isdisjoint(", ".join(found.topics["keywords"]).split(", "))
    assert found.sentences[["subjectivity", "textblob_polarity"]].isna().all(axis=None)
    is_praise = found.sentences["text"].str.contains("gut|toll")
    assert ((found.sentences["polarity"] > 0) == is_praise).all()
