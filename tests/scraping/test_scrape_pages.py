"""Reading pages: their markup, their languages, and the ways that browsers save them."""

import json
import plistlib
import subprocess
import sys
import zipfile
from email.message import EmailMessage

import invented_pages as pages
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invented_pages import Review, card, classic, page, reviews_at

import reviewmine
from reviewmine.errors import InputError
from reviewmine.scraping.errors import MarkupError
from reviewmine.scraping.page import STAR_FILTERS, Kind
from reviewmine.scraping.parsing import parse_page, parse_reply

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
KETTLE = Review("R1", 4, votes=1802, text="Très bon: 沸く & <hums>.")
PAGE = page([classic(KETTLE), card(Review("R2", 1))], below=pages.more_button(2, "token"))
REPLY = "&&&".join(
    map(json.dumps, [["append", "#cm_cr-review_list", classic(KETTLE)], ["loaded"], [1]])
)


@pytest.fixture
def convert(tmp_path, notes):
    def run(*contents, **settings):
        for number, content in enumerate(contents):
            (tmp_path / f"{number}.html").write_text(content, "utf-8")
        return reviewmine.convert(tmp_path, progress=notes, **settings)

    return run


@pytest.mark.parametrize("markup", [classic, card])
def test_every_field_comes_from_the_review_itself(markup, convert):
    (row,) = convert(page([markup(KETTLE)])).drop(columns="capped").to_dict("records")
    assert row == {
        **{"review_id": "R1", "product": pages.ASIN, "variant": "Size: 1 l, Colour: Red"},
        **{"stars": 4, "date": "2026-03-01", "title": "A kettle", "text": KETTLE.text},
        **{
            "verified": True,
            "helpful": 1802,
            "weight": 1,
            "skipped": "",
            "segment": "",
            "sort": "",
        },
    }


def test_a_review_does_not_borrow_from_one_that_an_unclosed_tag_put_inside_it():
    bare = card(Review("R0")).replace("avp-badge", "other").removesuffix("</div>")
    outer, inner = parse_page(page([bare, card(KETTLE)])).reviews
    assert (outer.verified, outer.helpful, inner.verified, inner.helpful) == (False, 0, True, 1802)


def test_a_text_keeps_its_breaks_and_loses_amazons_words(convert):
    body = (
        '<script>play()</script><div class="video-block">No video.</div>'
        '<span class="cr-original-review-content">One\n   line<br>Two<p>Th<b>ree</b></p></span>'
        '<span class="cr-translated-review-content">Eins</span>'
        '<div class="a-expander-header">Lesen Sie weiter</div>'
    )
    table = convert(page([classic(KETTLE, body=body), classic(Review("R2"), body="")]))
    assert table["text"].tolist() == ["One line\nTwo\nThree", ""]


@pytest.mark.parametrize(
    ("date_line", "votes", "helpful"),
    [
        ("Reviewed in Italy on 1\n  August 2024", "One person found this helpful", 1),
        ("Reviewed in India on 1 August 2024", "1,23,456 people found this helpful", 123456),
        ("Rezension aus Deutschland vom 1. August 2024", "1.802 Personen fanden", 1802),
        ("Avis laissé au Canada le 1er août 2024", "1\u202f802 personnes ont trouvé", 1802),
        ("Recensito nel Regno Unito il 1 agosto 2024", "Una persona l'ha trovato utile", 1),
        ("Revisado en España el 1 de agosto de 2024", "A 3 personas les ha parecido útil", 3),
        ("2024年8月1日に日本でレビュー済み", "12人のお客様がこれが役に立ったと考えています", 12),
        ("Opinia napisana w Polsce 1 sierpnia 2024", "2 osoby", 2),
    ],
)
def test_dates_and_votes_in_each_language(date_line, votes, helpful, convert):
    (row,) = convert(page([classic(KETTLE, date_line, votes)])).itertuples()
    assert (row.date, row.helpful) == ("2024-08-01", helpful)


@pytest.mark.parametrize(
    "label", ["{stars} stars represent {share}%", "レビューの{share}%に星{stars}つ", None]
)
def test_each_kind_of_histogram(label):
    shares = {5: 5, 4: 50, 3: 40, 2: 0, 1: 4}
    top = pages.histogram_links(shares, label) if label else pages.bars(shares)
    read = parse_page(page([classic(KETTLE)], top=top))
    assert (read.histogram, read.ratings) == (shares, label and 1234)


@pytest.mark.parametrize(
    ("html", "message"),
    [
        (pages.CAPTCHA, "captcha"),
        (pages.CHALLENGE, "challenge"),
        (pages.SIGN_IN, "sign-in"),
        (pages.NOT_FOUND, "not found"),
        (pages.SORRY, "too many requests"),
        (page([], top=pages.bars(dict.fromkeys(STAR_FILTERS, 0))), "there are no reviews"),
        ("<html><p>My notes", "not one of Amazon's"),
        (page([]), "no reviews in any markup"),
        (PAGE.replace("a-star-", "stars-"), "stars cannot be found"),
        (page([classic(KETTLE)]).replace("review-body", "new"), "text is in no markup"),
        (PAGE.replace("</ul>", "<div>" * 3000), "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_page_without_reviews_is_an_error_that_says_what_it_is(html, message, convert):
    with pytest.raises(InputError, match=rf"0\.html .*{message}"):
        convert(html)


def test_a_review_about_captchas_is_a_review():
    said = Review("R1", text=pages.CAPTCHA + ' Robot Check &&& ["append"]')
    assert parse_page(page([classic(said)])).kind is Kind.LIST
    reply = json.dumps(["append", "#cm_cr-review_list", classic(said).replace("&amp;", "&")])
    assert parse_reply(reply + "&&&").reviews[0].text == said.text


@pytest.mark.parametrize("reply", [REPLY[:200], REPLY.replace('=\\"review\\"', '=\\"new\\"')])
def test_a_reply_that_cannot_be_read_is_not_the_end_of_the_list(reply):
    with pytest.raises(MarkupError):
        parse_reply(reply)


def test_a_folder_gives_each_review_once_and_names_what_it_passes_over(convert, tmp_path, notes):
    (tmp_path / "0_files").mkdir()
    (tmp_path / "0_files" / "advert.html").write_text(page([classic(Review("RADVERT"))]))
    (tmp_path / "0_files" / "data.json").write_text("{broken")
    (tmp_path / "more.csv").write_text("review_id,stars,text\nR9,3,From a table.\n")
    table = convert(PAGE, pages.CAPTCHA, page([classic(KETTLE), classic(Review("R3"))]))
    assert table["review_id"].tolist() == ["R1", "R2", "R3", "R9"]
    assert "1.html, which is Amazon's check for robots" in notes.text


def test_only_lists_filtered_by_stars_are_weighted(convert):
    def filtered(stars, count, written, **state):
        items = map(classic, reviews_at(stars, count))
        return page(items, count=f"{written} reviews", filterByStar=STAR_FILTERS[stars], **state)

    assert set(convert(PAGE)["weight"]) == {1}
    assert set(convert(filtered(1, 4, 4))["weight"]) == {1}
    verified = filtered(4, 2, 2, reviewerType="avp_only_reviews")
    table = convert(filtered(1, 4, 4), filtered(5, 5, "1,200"), verified)
    shares = table.groupby("stars")["weight"].sum() / len(table)
    assert shares.to_dict() == pytest.approx({5: 60 / 88, 4: 20 / 88, 1: 8 / 88})
    assert table["capped"].astype("str").fillna("").unique().tolist() == ["False", "True", ""]


def test_a_saved_list_has_the_order_that_its_dropdown_shows(convert):
    dropdown = (
        '<select id="sort-order-dropdown"><option value="helpful" selected>Top</option>'
        '<option value="recent">Newest</option></select><span class="a-dropdown-prompt">{}</span>'
    )
    newest = page([classic(KETTLE), classic(Review("R2"))], top=dropdown.format("Newest"))
    top = page([classic(KETTLE)], top=dropdown.format("Top"))
    assert convert(newest, top)["sort"].tolist() == ["helpful,recent", "recent"]


def _mhtml():
    message = EmailMessage()
    message["From"] = "<Saved by Blink>"
    message.set_content(PAGE, subtype="html", cte="quoted-printable")
    message.add_related(pages.CAPTCHA, subtype="html")
    return message.as_bytes()


SAVED = {
    "complete.html": f"\n<!-- saved from url=(0014)about:internet -->\n{PAGE}".encode("utf-8-sig"),
    "unicode.htm": PAGE.encode("utf-16"),
    "single.mhtml": _mhtml(),
    "safari.webarchive": plistlib.dumps(
        {"WebMainResource": {"WebResourceData": PAGE.encode()}}, fmt=plistlib.FMT_BINARY
    ),
    "copied.txt": (classic(KETTLE) + card(Review("R2"))).encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_each_way_of_saving_a_page_also_in_a_zip(name, tmp_path):
    (tmp_path / name).write_bytes(SAVED[name])
    with zipfile.ZipFile(tmp_path / "pages.zip", "w") as archive:
        archive.write(tmp_path / name, name)
    for path in (name, "pages.zip"):
        assert reviewmine.convert(tmp_path / path)["text"].tolist() == [
            KETTLE.text,
            "The lid fits.",
        ]


def test_a_page_over_the_limit_is_refused(convert, monkeypatch):
    monkeypatch.setattr("reviewmine.reviews.web_pages.MAX_PAGE_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        convert(PAGE)


def test_libraries_load_only_when_they_are_needed(tmp_path):
    (tmp_path / "a.csv").write_text("stars,text\n5,It boils.\n")
    (tmp_path / "b.html").write_text(PAGE, "utf-8")
    code = (
        "import sys, reviewmine\nfor path in sys.argv[1:]:\n reviewmine.convert(path)\n"
        " print(sorted({'bs4', 'requests'} & set(sys.modules)))"
    )
    files = [tmp_path / "a.csv", tmp_path / "b.html"]
    printed = subprocess.check_output([sys.executable, "-c", code, *files], text=True)
    assert printed.splitlines() == ["[]", "['bs4']"]


@st.composite
def damaged(draw, whole):
    """A sound page with some stretches cut out, repeated or overwritten."""
    odd = ["<", '"', "\0", "&&&", "9" * 5000, "<!--", "<title>", "<frameset>", "\\ud800", "٣"]
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(whole)))
        end = start + draw(st.integers(-200, 200))
        insert = draw(st.text(max_size=5) | st.sampled_from(odd))
        whole = whole[:start] + insert + whole[max(end, 0) :]
    return whole


@seeded
@given(st.text() | damaged(PAGE) | damaged(REPLY))
def test_any_text_gives_a_page_or_our_error(text):
    for parse in (parse_page, parse_reply):
        try:
            read = parse(text)
        except MarkupError:
            continue
        assert bool(read.reviews) == (read.kind in (Kind.LIST, Kind.PRODUCT))
        assert all(review.id and 1 <= review.stars <= 5 for review in read.reviews)


@settings(seeded, max_examples=100)
@given(st.sampled_from(list(SAVED)), st.data())
def test_any_damaged_file_gives_reviews_or_our_error(tmp_path_factory, name, data):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(data.draw(damaged(SAVED[name].decode("latin-1"))).encode("latin-1", "replace"))
    try:
        assert len(reviewmine.convert(path))
    except InputError as error:
        assert name in str(error)


@seeded
@given(
    st.text(st.characters(categories=["L", "N", "P", "S", "Zs"])), st.sampled_from([classic, card])
)
def test_a_text_comes_back_as_it_was_written(text, markup):
    (read,) = parse_page(page([markup(Review("R1", text=text, title=text))])).reviews
    assert read.text == read.title == " ".join(text.split())


def test_titles_in_unknown_markup_are_an_error(convert):
    with pytest.raises(InputError, match="title"):
        convert(page(map(classic, reviews_at(5, 10))).replace("review-title", "headline"))


@pytest.mark.parametrize(
    ("declared", "saved_as", "text", "stray"),
    [
        ("Shift_JIS", "cp932", "すぐ沸く①", b""),
        ("iso-8859-15", "iso-8859-15", "Très bon pour 20 €", b""),
        ("utf-8", "utf-8", "すぐ沸く, très bon", b"<script>\xff</script>"),
        ("utf-8", "cp1252", "Très bon pour 20 €", b""),
        ("iso-8859-1", "utf-8", "Très bon pour 20 €", b""),
    ],
)
def test_a_page_is_read_in_the_encoding_that_it_has(declared, saved_as, text, stray, tmp_path):
    html = page([classic(Review("R1", text=text))]).replace("utf-8", declared)
    (tmp_path / "page.html").write_bytes(html.encode(saved_as) + stray)
    assert reviewmine.convert(tmp_path)["text"].tolist() == [text]


def test_an_export_with_cut_texts_beside_its_page_counts_no_review_twice(convert, tmp_path):
    reviews = reviews_at(5, 10)
    rows = [{"review_id": r.id, "text": r.text[:25] + "…", "stars": 5} for r in reviews]
    (tmp_path / "export.json").write_text(json.dumps(rows))
    table = convert(page(map(classic, reviews)))
    assert table["review_id"][table["skipped"] == ""].tolist() == [r.id for r in reviews]
