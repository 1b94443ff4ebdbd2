"""Simulated customers, whose reviews change only where a change is planted.

`python tests/insights/simulated.py [RUNS] [DIR...]` prints the tables of docs/changes.md. Each DIR
is an output folder, whose reviews are tested again with their dates, or their groups, shuffled.
"""

import sys

import numpy as np
import pandas as pd

import reviewmine
from reviewmine.insights.comparison import compare
from reviewmine.insights.mentions import Mentions
from reviewmine.insights.periods import Calendar
from reviewmine.insights.sampling import is_drawn_by_stars
from reviewmine.insights.trends import changes

DAYS = 730
START, ONSET = np.datetime64("2024-01-01"), np.datetime64("2025-05-01")
IDS = [f"t{number}" for number in range(24)]
TOPICS = pd.DataFrame({"topic_id": IDS, "label": IDS})
POPULARITY = 1 / np.arange(2, 26) / (1 / np.arange(2, 26)).sum()
MIX = [0.12, 0.05, 0.08, 0.2, 0.55]
COMPLAINING = np.array([0.8, 0.7, 0.5, 0.25, 0.08])  # The share of sentences, by stars.
PLANTED = "t5"


def customers(rng, count, mix=MIX, days=(0, DAYS), **columns):
    """Reviews that have yet to be written. `sentences` is how many each will have."""
    stars = rng.choice(5, count, p=mix) + 1.0
    reviews = pd.DataFrame({"stars": stars, "day": rng.integers(*days, count)})
    reviews["sentences"] = 1 + rng.poisson(rng.gamma(1.5, 3 - 0.4 * stars))
    blank = dict.fromkeys(["product", "variant", "segment", "sort", "skipped"], "")
    return reviews.assign(**blank | {"weight": 1.0, "capped": None, "gloom": 0.0} | columns)


def written(rng, reviews):
    """Return the reviews and their sentences. `gloom` adds to the share that complain."""
    reviews = reviews.reset_index(drop=True).astype({"capped": "boolean"})
    reviews["review_id"] = reviews.index.astype(str)
    reviews["date"] = (START + reviews["day"].to_numpy()).astype(str)
    row = reviews.index.repeat(reviews["sentences"])
    complaining = COMPLAINING[reviews["stars"].to_numpy(int) - 1] + reviews["gloom"].to_numpy()
    sentences = {
        "review_id": reviews["review_id"].array[row],
        "topic_id": rng.choice(IDS, len(row), p=POPULARITY),
        "side": np.where(rng.random(len(row)) < complaining[row], "complaint", "praise"),
        "text": rng.choice(["x" * length for length in (20, 40, 60, 100)], len(row)),
    }
    return reviews, pd.DataFrame(sentences)


def said(sentences, ids, topic=PLANTED, side="complaint"):
    """Add a remark to each of the reviews `ids`."""
    added = pd.DataFrame({"review_id": ids, "topic_id": topic, "side": side, "text": "x" * 50})
    return pd.concat([sentences, added], ignore_index=True)


def planted(rng, count, share, since=ONSET, until="9999"):
    """A further `share` of the reviews from `since` on complain of one topic."""
    reviews, sentences = written(rng, customers(rng, count))
    is_hit = reviews["date"].between(str(since), until, "left") & (rng.random(count) < share)
    return reviews, said(sentences, reviews["review_id"][is_hit])


def planted_and_capped(rng, count, share):
    """The same in a product of `count` reviews, of which a scrape gets the latest 100 a level."""
    reviews, sentences = planted(rng, count, share)
    reviews = reviews.sort_values("day").groupby("stars").tail(100)
    return reviews, sentences[sentences["review_id"].isin(reviews["review_id"])]


def steady(rng, count):
    return written(rng, customers(rng, count))


def capped(rng, count):
    """The latest 100 reviews at each star level, with nothing to say that they are."""
    return written(rng, customers(rng, count).sort_values("day").groupby("stars").tail(100))


def most_helpful_too(rng, count):
    """Also the 100 with most votes at each level, which go to old, long and critical reviews."""
    everyone = customers(rng, count).sort_values("day")
    everyone["gloom"] = rng.uniform(-0.05, 0.3, count)
    votes = (DAYS - everyone["day"]) * everyone["sentences"] * np.exp(8 * everyone["gloom"])
    is_helpful = votes.groupby(everyone["stars"]).rank(ascending=False) <= 100
    is_recent = everyone.groupby("stars").cumcount(ascending=False) < 100
    everyone["sort"] = np.select(
        [is_helpful & is_recent, is_helpful], ["helpful,recent", "helpful"], "recent"
    )
    everyone["capped"] = everyone.groupby("stars")["day"].transform("size") > 100
    return written(rng, everyone[is_helpful | is_recent])


def lengthening(rng, count):
    """Reviews grow to twice the length."""
    reviews = customers(rng, count)
    reviews["sentences"] += rng.poisson(reviews["sentences"] * reviews["day"] / DAYS)
    return written(rng, reviews)


def succession(rng, count):
    """A disliked product takes over from a liked one."""
    old = customers(rng, count // 2, days=(0, 500), product="old")
    new = customers(rng, count // 2, MIX[::-1], days=(300, DAYS), product="new")
    return written(rng, pd.concat([old, new]))


def imported(rng, count):
    """A fifth of the reviews, and harsher ones, bear the day on which they were imported."""
    batch = customers(rng, count // 5, MIX[::-1], days=(600, 601))
    return written(rng, pd.concat([customers(rng, count - len(batch)), batch]))


def alike(rng, count, products):
    """Products that differ only in how many reviews they have, and how long those are."""
    sizes = 1 / np.arange(1, products + 1)
    number = rng.choice(products, count, p=sizes / sizes.sum())
    reviews = customers(rng, count, product=np.char.add("p", number.astype(str)))
    reviews["sentences"] += number % 2
    return written(rng, reviews)


def changes_in(reviews, sentences, split_at=None, topics=TOPICS):
    mentions, calendar = Mentions.of(reviews, sentences, topics), Calendar.of(reviews["date"])
    return changes(mentions, calendar, is_drawn_by_stars(reviews), split_at)


def comparison_of(reviews, sentences, focus=None, topics=TOPICS):
    mentions = Mentions.of(reviews, sentences, topics)
    return compare(reviews, mentions, is_drawn_by_stars(reviews), None, focus)


def marks(comparison):
    """How many differences a comparison's table marks."""
    marked = comparison.table[["mentioned", "judged"]].isin(["more", "less", "better", "worse"])
    return marked.sum(axis=None)


def draws(runs, scenario, *arguments):
    return (scenario(np.random.default_rng(seed), *arguments) for seed in range(runs))


def alarms(runs, scenario, count):
    """The share of runs in which any change is found."""
    return np.mean([len(changes_in(*drawn).found) > 0 for drawn in draws(runs, scenario, count)])


def detections(runs, count, share, scenario=planted):
    """The shares of runs that find the planted rise, and that also date it within a month."""
    found = pd.concat([changes_in(*drawn).found for drawn in draws(runs, scenario, count, share)])
    since = found.query("topic_id == @PLANTED and direction == 'rose'")["since"]
    return len(since) / runs, (abs(pd.to_datetime(since) - ONSET).dt.days <= 31).sum() / runs


def shuffled(rng, findings, column):
    values = rng.permutation(findings.reviews[column].to_numpy())
    return findings.reviews.assign(**{column: values}), findings.sentences


def _print_simulated(runs):
    for scenario, count in [
        *((steady, count) for count in (100, 500, 5000)),
        *((capped, count) for count in (400, 5000)),
        *((each, 5000) for each in (most_helpful_too, lengthening, succession, imported)),
    ]:
        print(f"{scenario.__name__}, {count}: alarms in {alarms(runs, scenario, count):.1%}")
    splits = [changes_in(*drawn, str(ONSET)).split for drawn in draws(runs, steady, 500)]
    print(f"split, 500: alarms in {np.mean([any(it['direction']) for it in splits]):.1%}")
    for count, share in (500, 0.1), (500, 0.2), (2000, 0.05), (2000, 0.1), (5000, 0.05):
        found, dated = detections(runs, count, share)
        print(f"planted in {share:.0%} of {count}: found in {found:.1%}, dated in {dated:.1%}")
    found, dated = detections(runs, 1000, 0.2, planted_and_capped)
    print(f"planted in 20% of 1000, capped: found in {found:.1%}, dated in {dated:.1%}")
    for count, products in (500, 2), (5000, 10):
        compared = [comparison_of(*it, "p0") for it in draws(runs, alike, count, products)]
        duels = np.mean([it.duels["outcome"].isin(["wins", "loses"]).any() for it in compared])
        marked = np.mean([marks(it) > 0 for it in compared])
        print(f"{products} products alike, {count}: marks in {marked:.1%}, duels in {duels:.1%}")


def _print_shuffled(runs, folder):
    findings = reviewmine.load(folder).findings
    if not findings.changes.why_not:
        drawn = draws(runs, shuffled, findings, "date")
        found = [len(changes_in(*it, topics=findings.topics).found) > 0 for it in drawn]
        print(f"{folder}, dates shuffled: alarms in {np.mean(found):.1%}")
    if findings.comparison:
        drawn = draws(runs, shuffled, findings, findings.comparison.column)
        found = [marks(comparison_of(*it, topics=findings.topics)) > 0 for it in drawn]
        print(f"{folder}, groups shuffled: marks in {np.mean(found):.1%}")


if __name__ == "__main__":
    runs, *folders = sys.argv[1:] or ["500"]
    for folder in folders:
        _print_shuffled(int(runs), folder)
    if not folders:
        _print_simulated(int(runs))
