from bs4 import BeautifulSoup

from reviewmine.charts.chart import Chart
from reviewmine.charts.drawing import Drawing
from reviewmine.report.document import Document, Headline, Section, Table

TEXT = "<script>alert(1)</script> & co"


def test_text_stays_text_and_charts_are_drawn():
    drawing = Drawing(TEXT)
    drawing.write(0, 0, TEXT)
    parts = [TEXT, Table([TEXT, "n"], [[TEXT, "1"]]), Chart("a", TEXT, drawing)]
    parts.append(Chart("b", "Missing", why_not="Too few rows."))
    document = Document(TEXT, TEXT, [Section(TEXT, parts)], {TEXT: TEXT}, [Headline(TEXT, TEXT)])
    page = BeautifulSoup(document.html(), "lxml")
    assert not page.select("script, [src], link")
    for place in ("h1", "h2", "section p", "thead th", "tbody th", "svg text", ".headlines b"):
        assert page.select_one(place).text == TEXT
    assert "Too few rows." in page.select_one(".absent").text
