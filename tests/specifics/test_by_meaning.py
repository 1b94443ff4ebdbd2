"""Flags, rivals and `find` on a real model, with invented sentences that were not trained on."""

import pandas as pd
import pytest

import reviewmine

GRAVE = [
    "The base of the machine caught fire and scorched our worktop.",
    "I got an electric shock from the drip tray.",
]
FIGURATIVE = ["I was shocked at how good the crema is.", "This espresso is the bomb."]
REQUESTS = ["I wish it had a timer.", "Please add a timer.", "I really wish it came with a timer."]
RIVALS = [
    "I switched to a Gaggia, and it is wonderful.",
    "My old Gaggia had a terrible steam wand.",
    "Get a Gaggia instead.",
]


@pytest.fixture(scope="module")
def run(request):
    example = request.config.rootpath / "examples" / "invented-espresso-machine.csv"
    texts = [*GRAVE, *FIGURATIVE, *REQUESTS, *RIVALS]
    planted = pd.DataFrame({"review_id": texts, "text": texts, "stars": 5})
    return reviewmine.analyze(pd.concat([pd.read_csv(example).tail(80), planted]), fast=True)


def flags(run, text):
    return set(run.sentences["flag"][run.sentences["review_id"] == text])


def test_grave_reports_are_listed_whatever_their_stars(run):
    assert set(GRAVE) <= set(run.grave["review_id"])
    assert len(run.grave) <= 5
    assert [flags(run, text) for text in FIGURATIVE] == [{""}, {""}]


def test_requests_for_one_thing_are_one_group(run):
    assert all(flags(run, text) == {"request"} for text in REQUESTS)
    timer = run.requests[run.requests["statement"].str.contains("timer")]
    assert timer[["reviews", "stars"]].values.tolist() == [[3, 5]]


def test_what_is_said_of_a_rival_counts_for_no_topic(run):
    assert all(flags(run, text) == {"other-product"} for text in RIVALS)
    assert set(run.sentences["topic_id"][run.sentences["flag"] == "other-product"]) == {""}
    rival = run.rivals.iloc[0]
    assert (rival["name"], rival["reviews"]) == ("Gaggia", 3)
    assert "Gaggia" in rival["quote"]


def test_find_counts_other_wordings_and_no_strangers(run):
    found = run.find("the water tank leaks")
    assert found.reviews > run.find("the water tank leaks", words=True).reviews
    assert found.sentences["text"].str.contains("(?i)leak|drip|puddle|water|tank").mean() > 0.8
    assert found.stars < found.other_stars
    assert run.find("the hotel pool was closed").reviews == 0
