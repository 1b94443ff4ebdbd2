"""The report as its reader uses it, in Chromium."""

import pandas as pd
import pytest
from invented_reports import EMOJI, GRAVE, changed, rendered

from reviewmine.report import figures
from reviewmine.report import page as report

# For each link with a count: what it promises, its text, and what the panel then says.
EVERY_COUNT = """() => [...document.querySelectorAll('a[data-show]')].flatMap((link) => {
    const { count } = JSON.parse(link.dataset.show);
    if (count == null) return [];
    link.click();
    return [[count, link.textContent, document.getElementById('count').textContent]];
})"""
SIDEWAYS = "document.documentElement.scrollWidth - innerWidth"


def reviews_in(count):
    return f"{count:,} review{'s' * (count != 1)}"


def listed(page):
    """Each review in the panel: its date and its marked sentences."""
    while page.is_visible("#more"):
        page.click("#more")
    return page.eval_on_selector_all(
        "#found li",
        "all => all.map(li => [...li.querySelectorAll('time, mark')].map(it => it.textContent))",
    )


def test_the_numbers_equal_topics_csv(visit, busy):
    page = visit((busy.folder / "report.html").read_text("utf-8"))
    topics = pd.read_csv(busy.folder / "topics.csv").set_index("topic_id")
    assert page.locator(".topic").count() == len(topics) >= 5
    for id, topic in topics.iterrows():
        row = page.locator(f".topic[data-topic='{id}'] summary")
        counts = [int(text) for text in row.locator("a").all_text_contents()]
        assert counts == topic[["reviews", "complaints", "praise"]].tolist()
        share = float(row.locator(".reach small").inner_text().strip("%")) / 100
        assert share == pytest.approx(topic["share"], abs=0.0051)
    for section, effect in (("strengths", "gain"), ("weaknesses", "loss")):
        items = page.locator(f"#{section} [data-topic]").all()
        ids = [item.get_attribute("data-topic") for item in items]
        assert ids == getattr(busy, section)["topic_id"].tolist() != []
        for id, item in zip(ids, items, strict=True):
            low, _, high = item.locator(".interval").text_content().split(",")[0].split()
            shown = [item.locator(".effect").text_content().strip("+−★"), low, high]
            expected = topics.loc[id, [effect, f"{effect}_low", f"{effect}_high"]].tolist()
            assert list(map(float, shown)) == pytest.approx(expected, abs=0.0051)


def test_the_first_screen_holds_the_answer(visit, html, findings):
    page = visit(html)
    wanted = [".scope", ".alerts .grave"] + [
        f"#{section} .ranking > li:nth-child(2) {part}"
        for section in ("strengths", "weaknesses")
        for part in (".interval", ".voices", ".specifics", "blockquote")
    ]
    for selector in wanted:
        box = page.locator(selector).first.bounding_box()
        assert box["y"] + box["height"] < 800
    assert f"2 grave reports {GRAVE}" in " ".join(page.inner_text(".alerts .grave").split())


def test_every_number_opens_as_many_reviews(visit, html):
    page = visit(html)
    for section in ("grave", "requests", "rivals", "topics", "changes", "comparison", "method"):
        assert page.locator(f"#{section} a[data-show*=count]").count()
    opened = page.evaluate(EVERY_COUNT)
    assert [said for *_, said in opened] == [reviews_in(count) for count, *_ in opened]
    assert all(str(count) in text for count, text, _ in opened if not {"%", "★"} & set(text))


def test_sentences_are_marked_inside_their_reviews_past_emoji(visit, html, findings):
    page = visit(html)
    id = findings.topics["topic_id"][findings.topics["keywords"].str.contains("handle")].item()
    page.click(f".topic[data-topic='{id}'] .reach a")
    own = findings.sentences[findings.sentences["topic_id"] == id]
    dates = findings.reviews.set_index("review_id")["date"]
    expected = [[dates[review], *texts] for review, texts in own.groupby("review_id")["text"]]
    assert sorted(listed(page)) == sorted(expected)
    shown = page.locator("#found li > p:last-child").all_text_contents()
    assert set(shown) == set(findings.reviews.set_index("review_id")["text"][own["review_id"]])
    assert any(EMOJI in text for text in shown)


def test_search_and_filters_narrow_the_reviews(visit, html, findings):
    page = visit(html)
    page.click("nav button")
    rows = findings.sentences.merge(findings.reviews[["review_id", "stars", "date"]])
    steps = [
        (page.fill, "words", "HINGE  lid", rows["text"].str.contains("lid hinge")),
        (page.select_option, "side", "complaint", rows["side"] == "complaint"),
        (page.select_option, "stars", "2", rows["stars"] == 2),
        (page.fill, "since", "2025-03-01", rows["date"] >= "2025-03-01"),
        (page.fill, "until", "2025-09-30", rows["date"] <= "2025-09-30"),
    ]
    kept, before = True, len(findings.reviews)
    for enter, name, value, fits in steps:
        enter(f"[name={name}]", value)
        kept &= fits
        count = rows["review_id"][kept].nunique()
        assert 0 < count < before
        assert page.inner_text("#count") == reviews_in(count)
        before = count
    page.select_option("[name=order]", "newest")
    dates = [date for date, *_ in listed(page)]
    assert dates == sorted(dates, reverse=True)
    page.fill("[name=words]", "zebra")
    assert page.is_visible("#nothing")


def test_the_keyboard_opens_and_closes_the_reviews(visit, html):
    page = visit(html)
    page.focus("#weaknesses .name")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("#found mark.complaint").count()
    page.keyboard.press("Escape")
    assert not page.is_visible("#panel")
    assert page.evaluate("document.activeElement.matches('#weaknesses .effect a')")


def test_a_dot_of_the_sentence_map_shows_its_sentence(visit, html, findings):
    page = visit(html)
    mark = figures.draw(findings, "sentence-map").marks.iloc[0]
    picture = page.locator("#figure-sentence-map svg")
    box = picture.bounding_box()
    picture.hover(position={"x": mark["x"] * box["width"], "y": mark["y"] * box["height"]})
    sentences = findings.sentences
    topic = sentences["topic_id"].iloc[int(mark["row"])]
    assert page.inner_text("#tip bdi") in set(sentences["text"][sentences["topic_id"] == topic])


def test_a_phone_needs_no_sideways_scrolling(visit, html):
    page = visit(html, width=340)
    page.eval_on_selector_all("details", "all => all.forEach(it => it.open = true)")
    assert page.evaluate(SIDEWAYS) == 0
    assert page.locator("#figure-ranking svg").bounding_box()["width"] > 600
    page.click("#weaknesses .effect a")
    assert page.evaluate("panel.scrollWidth") <= 340


def test_it_reads_without_scripts_and_prints_every_topic(visit, html):
    page = visit(html, java_script_enabled=False)
    assert not page.is_visible("nav button")
    page.click("#weaknesses .effect a")
    assert page.locator(".topic[open] blockquote").first.is_visible()
    last = page.locator(".topic:not([open]) blockquote").last
    assert not last.is_visible()
    page.emulate_media(media="print")
    assert last.is_visible()
    assert not page.is_visible("nav")


def test_markup_in_reviews_and_labels_stays_text(visit, busy, findings):
    odd = "</script><!--<script>'\"<x9>{{7*7}}&amp;**`" + "w" * 70
    text = findings.reviews["text"] + f" {odd}"
    remarks = vars(findings.remarks)
    hostile = changed(
        findings,
        reviews=findings.reviews.assign(text=text, product=odd),
        topics=findings.topics.assign(label=f"\u202e{odd}", keywords=odd),
        subtopics=findings.subtopics.assign(label=odd),
        quotes=findings.quotes.assign(text=odd),
        remarks=changed(findings.remarks, grave=remarks["grave"].assign(text=odd)),
    )
    page = visit(rendered(hostile, busy.run, ["ranking", "sentence-map"]), width=340)
    assert page.evaluate(SIDEWAYS) == 0
    page.click("#weaknesses .effect a")
    assert page.text_content("#subject") == page.text_content("#weaknesses .name") == odd
    assert page.text_content("#found li > p:last-child").endswith(odd)
    assert page.text_content("#grave q") == odd
    assert page.locator("x9").count() == 0


def test_a_sample_says_so_and_keeps_rare_sentences(visit, busy, findings, monkeypatch):
    monkeypatch.setattr(report, "_MOST_FOR_REVIEWS", 30_000)
    page = visit(rendered(findings, busy.run, []))
    assert "holds a sample of" in page.inner_text("footer")
    opened = page.evaluate(EVERY_COUNT)
    for count, _, said in opened:
        assert said == reviews_in(count) or said.endswith(f" of {reviews_in(count)}")
    assert opened[0][2].startswith("A sample of")
    page.keyboard.press("Escape")
    page.click("#grave a")
    assert [marks for _, *marks in listed(page)] == [[GRAVE]] * 2
    page.fill("[name=words]", "fire")
    assert "in this page's sample" in page.inner_text("#count")
