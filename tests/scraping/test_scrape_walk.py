"""What a scrape fetches, and what it writes."""

import json
from dataclasses import replace
from datetime import date

import invented_pages as pages
import numpy as np
import pandas as pd
import pytest
from mock_amazon import Answer

import reviewmine
from reviewmine.cli import main
from reviewmine.errors import OutputError, SettingsError
from reviewmine.scraping.errors import ScrapeError

both_styles = pytest.mark.parametrize("style", ["link", "button"])


def shares(table):
    return (table.groupby("stars")["weight"].sum() / len(table) * 100).to_dict()


def by_level(table, column):
    return table.groupby("stars")[column].agg(set).to_dict()


@both_styles
def test_both_orders_are_read_only_where_a_level_has_over_100(style, amazon, scrape):
    amazon.style = style
    amazon.stock(300, 101, 100, 0, 7)
    table = scrape().set_index("review_id")

    expected = {}
    for stars, sort in [(5, "recent"), (4, "recent"), *((s, "helpful") for s in range(1, 6))]:
        for review in amazon.listed(stars, sort)[:100]:
            expected[review.id] = sort + ",recent" * (review.id in expected)
    assert table["sort"].to_dict() == expected
    assert by_level(table, "capped") == {5: {True}, 4: {False}, 3: {False}, 1: {False}}
    assert len(amazon.requests) == 20 + 20 + 10 + 1 + 1
    for review in (review for review in amazon.reviews if review.id in expected):
        row = table.loc[review.id]
        assert (row.stars, row.date, row.helpful) == (review.stars, str(review.day), review.votes)


def test_the_file_reads_back_unchanged_and_analyze_reports_the_real_mix(scrape, out, offline):
    table = scrape()
    assert shares(table) == pytest.approx({5: 62.5, 4: 125 / 6, 3: 25 / 3, 1: 25 / 3})
    converted = out.with_name("converted.csv")
    pd.testing.assert_frame_equal(reviewmine.convert(out.parent, converted), table)
    assert converted.read_bytes() == out.read_bytes()
    overview = reviewmine.analyze(converted, **offline).findings.overview
    assert overview["mean_stars"] == pytest.approx((300 + 80 + 24 + 8) / 96, abs=0.001)
    journal = json.loads(out.with_name("reviews.csv.scrape.json").read_text())
    assert journal["histogram"] == {str(stars): n for stars, n in pages.HISTOGRAM.items()}


def test_a_rerun_into_the_same_analysis_brings_its_new_weights(scrape, out, tmp_path, offline):
    scrape(max_reviews=30)
    reviewmine.analyze(out, tmp_path / "analysis", **offline)
    table = scrape().set_index("review_id")
    pooled = reviewmine.analyze(out, tmp_path / "analysis", **offline).reviews
    for column in ("weight", "capped"):
        assert pooled.set_index("review_id")[column].to_dict() == table[column].to_dict()


def test_a_level_shown_as_0_percent_still_counts_a_little(amazon, scrape):
    amazon.histogram = pages.histogram_links({5: 90, 4: 5, 3: 0, 2: 0, 1: 4})
    assert 0 < shares(scrape())[3] < 0.5


def test_with_no_histogram_on_the_lists_the_product_page_is_asked(amazon, scrape, notes):
    amazon.histogram = ""
    assert set(scrape()["weight"]) == {1} and "--star-mix" in notes.text
    product = Answer(pages.page([pages.card(pages.Review("RPICKED"))], is_list=False))
    amazon.interfere = lambda request: product if request.path.startswith("/dp/") else None
    table = scrape()
    assert shares(table)[5] == pytest.approx(62.5) and len(table) == 50


def test_stars_narrows_and_a_later_run_reweighs_everything(amazon, scrape, notes):
    assert shares(scrape(stars="1-3")) == pytest.approx({3: 50, 1: 50})
    assert {request.place[0] for request in amazon.requests} == {1, 2, 3}
    assert "no reviews at 5, 4 and 2 stars" in notes.text
    table = scrape(stars=[5])
    assert shares(table) == pytest.approx({5: 6000 / 76, 3: 800 / 76, 1: 800 / 76})


@both_styles
@pytest.mark.parametrize(
    ("most", "counts"),
    [(2, {5: 1, 4: 1}), (15, {5: 3, 4: 3, 3: 3, 1: 6}), (47, {5: 22, 4: 12, 3: 3, 1: 10})],
)
def test_max_reviews_is_spread_over_the_levels(style, most, counts, amazon, scrape):
    amazon.style = style
    table = scrape(max_reviews=most)
    assert table["stars"].value_counts().to_dict() == counts
    assert table["weight"].mean() == pytest.approx(1)
    assert by_level(table, "capped")[5] == {True}
    assert len(scrape(max_reviews=most)) == most


def test_without_a_count_a_list_that_ends_early_is_complete(amazon, scrape):
    amazon.shows_count = False
    amazon.stock(130, 15, 0, 0, 0)
    table = scrape()
    assert by_level(table, "capped") == {5: {True}, 4: {False}}
    assert by_level(table, "sort")[4] == {"helpful"} and "recent" in by_level(table, "sort")[5]


def test_without_a_count_an_empty_answer_to_the_button_is_not_the_levels_end(amazon, scrape):
    amazon.shows_count, amazon.style = False, "button"
    amazon.at(2, Answer('["loaded"]&&&'))
    table = scrape(stars=5)
    assert len(table) == 25 and table["capped"].all()


def test_a_list_that_shifts_while_it_is_read_has_still_reached_the_cap(amazon, scrape):
    amazon.stock(130, 0, 0, 0, 0)

    def add_a_review(request):
        if len(amazon.requests) == 3:
            amazon.reviews.append(pages.Review("RLATECOMER", votes=999))

    amazon.interfere = add_a_review
    assert scrape(stars=5)["sort"].str.contains("helpful").sum() == 99


def test_the_next_button_is_found_in_any_place_of_any_command(amazon, scrape):
    def move_the_button(request):
        answer = amazon.usual(request)
        return Answer(answer.body.replace('["update", ', '["replace", "#footer", '))

    amazon.style, amazon.interfere = "button", move_the_button
    assert len(scrape(stars=5)) == 25


def test_a_rerun_adds_and_updates_and_loses_none(amazon, scrape, out, notes):
    first = scrape()
    before = out.read_bytes()
    assert len(scrape()) == 50 and out.read_bytes() == before
    _, edited, *rest = amazon.reviews
    new = pages.Review("RNEW", 2, date(2026, 12, 1), text="=1+1 &&& <3")
    amazon.reviews = [new, replace(edited, text="It broke.", stars=1), *rest]
    out.with_name("reviews.csv.scrape.json").write_text("{damaged")
    table = scrape()
    assert table["review_id"].tolist() == [*first["review_id"], "RNEW"]
    assert table["text"].iloc[[1, -1]].tolist() == ["It broke.", "=1+1 &&& <3"]
    assert shares(table) == pytest.approx(pages.HISTOGRAM)
    assert "1 new review, added to the 50" in notes.text
    assert scrape()["text"].tolist() == table["text"].tolist()


def test_a_repeated_page_is_noticed_and_the_other_lists_are_still_read(amazon, scrape, out):
    amazon.interfere = lambda request: request.fields.update(pageNumber="1")
    with pytest.raises(ScrapeError, match="at 5 and 4 stars it repeated a page"):
        scrape()
    table = reviewmine.convert(out)
    assert table["review_id"].is_unique and (table["stars"] == 5).sum() > 10
    assert by_level(table, "capped")[5] == {True} and by_level(table, "capped")[1] == {False}


def test_an_ignored_filter_is_noticed(amazon, scrape, out):
    same = Answer(pages.page(map(pages.classic, amazon.reviews[20:28]), count="8 reviews"))
    amazon.interfere = lambda request: same
    with pytest.raises(ScrapeError, match="ignored the star filter"):
        scrape(stars="1,4")
    table = reviewmine.convert(out)
    assert table["stars"].tolist() == [4] * 3 and table["capped"].all()
    assert len(amazon.requests) == 2


def test_an_ignored_sort_order_is_noticed_and_marks_nothing_recent(amazon, scrape, out):
    amazon.stock(120, 0, 0, 0, 0)
    amazon.interfere = lambda request: request.fields.update(sortBy="helpful")
    with pytest.raises(ScrapeError, match="ignored the sort order"):
        scrape()
    assert set(reviewmine.convert(out)["sort"]) == {"helpful"}


def test_a_next_link_that_cannot_be_found_is_noticed(amazon, scrape):
    amazon.interfere = lambda request: Answer(amazon.usual(request).body.replace("a-last", "on"))
    with pytest.raises(ScrapeError, match="at 5 stars it counts more reviews than it gave"):
        scrape()


def test_a_product_with_no_reviews_is_no_error(amazon, scrape, notes):
    amazon.reviews = []
    assert scrape().empty and "no written reviews" in notes.text
    amazon.stock(2, 0, 0, 0, 0)
    assert np.allclose(scrape()["weight"], [1, 1])


@pytest.mark.parametrize("kind", ["other table", "cookies", "other product", "added column"])
def test_a_file_that_is_not_this_scrape_is_left_alone(kind, amazon, scrape, out, cookie_file):
    scrape(stars=3)
    ours = out.read_text("utf-8")
    contents = {
        "other table": "stars,text\n5,Mine\n",
        "cookies": cookie_file.read_text(),
        "other product": ours.replace(pages.ASIN, "B0ANOTHER1"),
        "added column": ours.replace("\n", ",mine\n"),
    }
    out.write_text(contents[kind], "utf-8")
    with pytest.raises(OutputError, match="left as it is"):
        scrape()
    assert out.read_text("utf-8") == contents[kind] and len(amazon.requests) == 1


def test_two_marketplaces_do_not_share_a_file(amazon, scrape):
    scrape(stars=3)
    with pytest.raises(OutputError, match=r"from amazon\.com"):
        scrape(f"amazon.de/dp/{pages.ASIN}")


def test_a_second_scrape_of_the_same_file_is_turned_away(amazon, scrape):
    def scrape_again(request):
        amazon.interfere = lambda request: None
        try:
            scrape()
        except OutputError as error:
            refusals.append(str(error))

    refusals, amazon.interfere = [], scrape_again
    assert len(scrape()) == 50
    assert "Another scrape" in refusals[0]


@pytest.mark.parametrize("setting", [{"stars": "6"}, {"stars": []}, {"pause": "nan"}, {"sort": 1}])
def test_a_wrong_setting_is_named(setting, scrape):
    with pytest.raises(SettingsError, match=next(iter(setting))):
        scrape(**setting)


def test_the_command_prints_its_result_and_leaves_two_files(command, out, capsys):
    assert main([*command, "--stars", "4,5", "--max-reviews", "20"]) == 0
    printed = capsys.readouterr()
    assert printed.out == f"Wrote 20 reviews to {out}\n"
    assert "5 stars: 10 reviews of 25" in printed.err
    assert {path.name for path in out.parent.iterdir()} == {out.name, out.name + ".scrape.json"}


@pytest.mark.parametrize(
    "path", ["/review/R12345678ABC", "/-/es/portal/customer-reviews/srp/-/R12345678ABC"]
)
def test_a_link_to_one_review_gives_all_of_its_product(path, amazon, scrape):
    product = f'<a data-hook="product-link" href="/Kettle/dp/{pages.ASIN}/ref=x">Kettle</a>'
    amazon.at(1, Answer(pages.page([pages.classic(pages.Review("R1"))], below=product, asin="")))
    table = scrape(f"https://www.amazon.com{path}/ref=cm_cr?ie=UTF8")
    assert amazon.requests[0].path == path
    assert (len(table), set(table["product"])) == (len(amazon.reviews), {pages.ASIN})


def test_a_review_that_names_no_product_says_what_to_pass(amazon, scrape):
    amazon.at(1, Answer(pages.page([pages.classic(pages.Review("R1"))], asin="")))
    with pytest.raises(reviewmine.ReviewmineError, match="Pass the product's link"):
        scrape("https://www.amazon.com/gp/customer-reviews/R12345678ABC")
