"""Products side by side: what is marked, and what is not."""

import numpy as np
import pandas as pd
import pytest
import simulated
from simulated import PLANTED, comparison_of, customers, marks, said, written


@pytest.fixture(scope="module")
def rivals():
    """The planted topic is the battery: good in one, bad in one, and absent from the wired one."""
    rng = np.random.default_rng(0)
    sizes = {"wired": 1500, "good": 800, "bad": 700, "new": 23}
    reviews, sentences = written(
        rng, pd.concat([customers(rng, count, product=name) for name, count in sizes.items()])
    )
    sentences = sentences[sentences["topic_id"] != PLANTED]
    ids = reviews.groupby("product")["review_id"].agg(list)
    for name, praise, complaints in (
        ("wired", 14, 0),
        ("good", 120, 40),
        ("bad", 40, 100),
        ("new", 20, 0),
    ):
        sentences = said(sentences, ids[name][:praise], side="praise")
        sentences = said(sentences, ids[name][praise:][:complaints])
    return reviews, sentences


def on_battery(table, key):
    return table[table["topic_id"] == PLANTED].set_index(key)


def test_mentions_are_told_from_judgements(rivals):
    compared = comparison_of(*rivals)
    battery = on_battery(compared.table, "product")
    assert battery["judged"].to_dict() == {
        "wired": "not discussed",
        "good": "better",
        "bad": "worse",
        "new": "too few to tell",
    }
    assert battery["mentioned"].tolist() == ["not discussed", "more", "more", "too few to tell"]
    assert battery.loc["good", ["reviews", "share", "praise", "complaints"]].tolist() == [
        160,
        0.2,
        120,
        40,
    ]
    assert marks(compared) == 4
    assert set(compared.table.query("product == 'new'")["judged"]) == {"too few to tell"}


def test_the_focus_meets_each_rival(rivals):
    duels = on_battery(comparison_of(*rivals, focus="bad").duels, "rival")
    assert duels["outcome"].to_dict() == {
        "wired": "not discussed",
        "good": "loses",
        "new": "too few to tell",
    }
    assert duels.loc["good", ["complaints", "rival_complaints"]].tolist() == [100, 40]
    assert (
        on_battery(comparison_of(*rivals, focus="good").duels, "rival")["outcome"]["bad"] == "wins"
    )
    assert "wins" not in set(on_battery(comparison_of(*rivals, "wired").duels, "rival")["outcome"])
    assert set(comparison_of(*rivals, "new").duels["outcome"]) == {"too few to tell"}


@pytest.mark.parametrize(("count", "products"), [(500, 2), (3000, 10)])
def test_products_that_are_alike_are_seldom_marked(count, products):
    drawn = simulated.draws(20, simulated.alike, count, products)
    assert np.mean([marks(comparison_of(*it)) > 0 for it in drawn]) <= 0.05


def test_a_capped_product_does_not_look_worse_than_a_complete_one():
    rng = np.random.default_rng(0)
    capped = customers(rng, 9000, product="a", capped=True).groupby("stars").head(300)
    reviews = pd.concat([capped, customers(rng, 500, product="b", capped=False)])
    assert marks(comparison_of(*written(rng, reviews))) == 0


def test_thousands_of_products_each_get_their_rows():
    compared = comparison_of(*simulated.alike(np.random.default_rng(0), 10_000, 3000), focus="p0")
    assert len(compared.table) == 24 * len(compared.groups) > 24_000
    assert compared.groups["reviews"].is_monotonic_decreasing
    assert set(compared.duels["rival"]) == set(compared.groups["group"]) - {"p0"}


def test_products_come_before_variants_and_one_of_each_is_no_comparison(rivals):
    reviews, sentences = rivals
    coloured = reviews.assign(variant=np.resize(["red", "blue", ""], len(reviews)))
    assert comparison_of(coloured, sentences).by == "product"
    by_colour = comparison_of(coloured.assign(product="one"), sentences)
    assert (by_colour.by, set(by_colour.groups["group"])) == ("variant", {"red", "blue"})
    assert "1,007 reviews with no variant" in by_colour.notes[-1]
    assert comparison_of(reviews.assign(product="one"), sentences) is None
