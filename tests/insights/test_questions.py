"""`by`, `focus` and `split_at`, from the input to the folder and back."""

import numpy as np
import pandas as pd
import pytest
from invented import WordEncoder, invented_reviews

import reviewmine
from reviewmine.pipeline.pooling import pool


def regional(count=150, **more):
    reviews = invented_reviews(count, **more)
    return reviews.assign(
        region=np.resize(["North Sea", "North Pole", "South"], count),
        plan=np.resize(["free", "paid"], count),
        verified=np.resize(["yes", "yes", "no"], count),
    )


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"by": "regoin"}, 'Did you mean "region"'),
        ({"by": "product"}, "two different values"),
        ({"by": "region", "focus": "north"}, 'any of "North Pole", "North Sea"'),
        ({"by": "region", "focus": "East"}, 'choices are "North Pole"'),
        ({"focus": "kettle"}, "needs rivals"),
        ({"split_at": "2030-01-01"}, "from 2025-01-01 to 2025-05-30"),
        ({"split_at": "2025-02-01", "date_column": "none"}, "needs a column of dates"),
        ({"split_at": "soon"}, "a date such as"),
    ],
)
def test_a_wrong_question_is_refused_before_anything_is_embedded(offline, asked, message):
    encoder = WordEncoder()
    with pytest.raises(reviewmine.ReviewmineError, match=message):
        reviewmine.analyze(regional(), **offline | {"model": encoder}, **asked)
    assert encoder.seen == []


def test_a_folder_remembers_its_questions_until_they_are_changed(offline, tmp_path):
    def again(reviews, **asked):
        return reviewmine.analyze(reviews, tmp_path, **offline, **asked).findings

    def sizes(findings):
        return findings.comparison.groups.set_index("group")["reviews"].to_dict()

    table = tmp_path / "topics_by_product.csv"
    again(regional(), by="Region", focus="pole", split_at="2025-03-01")
    later = regional(30, seed=1, prefix="S")
    again(later)
    again(invented_reviews(9, seed=2, prefix="T"))
    findings = reviewmine.relabel(tmp_path).findings
    assert sizes(findings) == {"North Pole": 60, "North Sea": 60, "South": 60}
    assert (findings.comparison.focus, findings.changes.split_at) == ("North Pole", "2025-03-01")
    assert pd.read_csv(table)["reviews"].tolist() == findings.comparison.table["reviews"].tolist()

    findings = again(later, by="plan")
    assert (sizes(findings), findings.comparison.focus) == ({"free": 15, "paid": 15}, None)
    assert sizes(again(later, by="verified")) == {"verified": 120, "not verified": 60}

    findings = again(later, by="none", split_at="none")
    assert (findings.comparison, findings.changes.split_at) == (None, None)
    assert not table.exists()


def test_a_review_fetched_both_ways_in_two_scrapes_keeps_both(result):
    first = result.reviews.head(3).assign(sort=["recent", "recent", ""])
    pooled = pool(first, first.assign(sort=["helpful", "", "helpful"]), add=True)
    assert pooled.reviews["sort"].tolist() == ["helpful,recent", "recent", "helpful"]
