"""Cookie exports and pasted links, in the forms that people have them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewmine.errors import InputError
from reviewmine.scraping.cookies import Cookie, parse_cookies
from reviewmine.scraping.errors import CookieError
from reviewmine.scraping.links import Product, parse_product
from reviewmine.scraping.sign_in import choose_marketplace, sign_in

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)
NOW = 1_800_000_000
PAIRS = {"at-main": "Atza|a=b==", "x-main": '"quo/ted"', "hit": '{"t": 1}', "session-id": "1-2"}
HEADER = "; ".join(f"{name}={value}" for name, value in PAIRS.items())
ENTRIES = [
    {"name": n, "value": v, "domain": ".amazon.com", "sameSite": None} for n, v in PAIRS.items()
]
LINES = "".join(f"#HttpOnly_.amazon.com\tFALSE\t/\tTRUE\t0\t{n}\t{v}\n" for n, v in PAIRS.items())
EXPORTS = {
    "Cookie-Editor": json.dumps(ENTRIES, indent=2),
    "after comments": "// Exported\n# today\n" + json.dumps(ENTRIES),
    "a browser driver's": json.dumps({"cookies": [e | {"expires": -1} for e in ENTRIES]}),
    "names and values": json.dumps(PAIRS),
    "Netscape": "# Netscape HTTP Cookie File\n\n" + LINES,
    "Netscape, pasted": LINES.replace("\t", "    "),
    "header": HEADER + "\n",
    "named header": "Cookie: " + HEADER,
    "quoted header": f"'{HEADER}'",
    "wrapped header": "cookie: " + HEADER.replace("; ", ";\n"),
    "among headers": f"GET /?a=b HTTP/2\nAccept: */*;q=0.8\nCookie: {HEADER}\nTE: a=b\n",
    "cURL": f"curl 'https://www.amazon.com/?a=b' \\\n  -b '{HEADER}' \\\n  -H 'dnt: 1'",
    "cURL on one line": f"curl 'https://www.amazon.com/' -H 'Cookie: {HEADER}' -H 'DNT: 1'",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("export", EXPORTS)
def test_every_export_gives_the_same_cookies(export, encoding):
    cookies = parse_cookies(EXPORTS[export].replace("\n", "\r\n").encode(encoding))
    assert {c.name: c.value for c in sign_in(cookies, "amazon.com", NOW).cookies} == PAIRS
    assert "Atza" not in repr(cookies)


@pytest.mark.parametrize("expiry", [1700000000, "1700000000", 1700000000000, "2023-11-14T22:13Z"])
def test_an_expiry_is_read_in_any_unit(expiry):
    cookies = parse_cookies(json.dumps([ENTRIES[0] | {"expires": expiry}]).encode())
    with pytest.raises(CookieError, match="2023-11-14"):
        sign_in(cookies, "amazon.com", NOW)


@pytest.mark.parametrize("text", ["", "my password", '{"version": 2, "data": "U2Fsd"}', "[1, 2"])
def test_what_is_no_export_says_how_to_make_one(text):
    with pytest.raises(CookieError, match="Export the cookies"):
        parse_cookies(text.encode())


def test_a_value_that_a_browser_shortened_is_named():
    with pytest.raises(CookieError, match="garbled: at-main"):
        sign_in(parse_cookies("at-main=Atza…xyz; session-id=1".encode()), "amazon.com", NOW)


def test_a_bare_asin_is_of_the_marketplace_that_the_cookies_sign_in_to():
    german, french = Cookie("at-acbde", "a", "amazon.de"), Cookie("at-acbfr", "a", "www.amazon.fr")
    visitor = Cookie("session-id", "a", "amazon.com")
    assert choose_marketplace([visitor, german], NOW) == "amazon.de"
    assert choose_marketplace(parse_cookies(b"at-acbuk=a; b=c"), NOW) == "amazon.co.uk"
    with pytest.raises(CookieError, match="link"):
        choose_marketplace([german, french], NOW)


json_values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)
odd_entries = st.dictionaries(st.sampled_from([*ENTRIES[0], "path", "expires"]), json_values)


@st.composite
def spliced(draw):
    text = draw(st.sampled_from(list(EXPORTS.values())))
    start, end = sorted(draw(st.integers(0, len(text))) for _ in range(2))
    return (text[:start] + draw(st.text(max_size=5)) + text[end:]).encode()


@seeded
@given(st.binary() | spliced() | odd_entries.map(lambda e: json.dumps([ENTRIES[0] | e]).encode()))
def test_any_cookie_file_gives_a_sound_header_or_our_error(data):
    try:
        cookies = parse_cookies(data)
        sent = sign_in(cookies, choose_marketplace(cookies, NOW), NOW).cookies
    except CookieError as error:
        assert "Atza" not in str(error)
    else:
        header = "; ".join(f"{cookie.name}={cookie.value}" for cookie in sent)
        assert header.isascii() and header.isprintable() and header.count(";") == len(sent) - 1


@pytest.mark.parametrize(
    ("pasted", "marketplace"),
    [
        (" b0invent3d ", None),
        ("https://www.amazon.com/Kettle-Red/dp/B0INVENT3D/ref=sr_1?th=1#reviews", "amazon.com"),
        ("amazon.co.jp/-/en/gp/product/B0INVENT3D", "amazon.co.jp"),
        ("<https://smile.amazon.co.uk/x/product-reviews/B0INVENT3D/>", "amazon.co.uk"),
        ("https://www.amazon.in/portal/customer-reviews/B0INVENT3D?sortBy=recent", "amazon.in"),
        ("HTTP://M.AMAZON.COM.AU/gp/aw/d/B0INVENT3D", "amazon.com.au"),
        ("www.amazon.de/gp/customer-reviews/R1234567890ABC/ref=x?ASIN=B0INVENT3D", "amazon.de"),
        ("www.amazon.de/gp/customer-reviews/R123456789?ie=UTF8&ASIN=B0INVENT3D", "amazon.de"),
        ("https://www.amazon.fr/sspa/click?url=%2FKettle%2Fdp%2FB0INVENT3D%2Fref", "amazon.fr"),
        ("https://www.amazon.co.uk/d/Kettles/Red-Kettle/B0INVENT3D?th=1", "amazon.co.uk"),
        ("amzn.com/B0INVENT3D", "amazon.com"),
        ("Look at this kettle! https://www.amazon.es/dp/B0INVENT3D.", "amazon.es"),
    ],
)
def test_a_pasted_link_gives_its_product(pasted, marketplace):
    assert parse_product(pasted) == Product("B0INVENT3D", marketplace)


@pytest.mark.parametrize(
    "pasted",
    [
        "https://www.amazon.com.example/dp/B0INVENT3D",
        "https://notamazon.com/dp/B0INVENT3D",
        "https://www.amazon.com@shop.example/dp/B0INVENT3D",
        "https://www.amazon.com/s?k=kettle",
        "http://[",
        "kettle",
    ],
)
def test_what_names_no_product_on_amazon_is_refused(pasted):
    with pytest.raises(InputError, match="ASIN"):
        parse_product(pasted)
