import random
import re

import pytest

from reviewmine.mining import segment
from reviewmine.mining.segment import MAX_CHARS, SentenceSplitter


def split(text, **settings):
    return [text[start:end] for start, end in SentenceSplitter(**settings).span_tokenize(text)]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Works well.Battery died.", ["Works well.", "Battery died."]),
        ("Too costly.NOT HAPPY", ["Too costly.", "NOT HAPPY"]),
        ("Works well\nBattery died", ["Works well", "Battery died"]),
        ("Pros:\n- light\n* cheap\n1. loud\n2) ugly", ["Pros:", "light", "cheap", "loud", "ugly"]),
        ("• very light • so cheap", ["very light", "so cheap"]),
        ("✔️ light ✔️ cheap", ["light", "cheap"]),
        ("1. Light2. Cheap3. Loud", ["Light", "Cheap", "Loud"]),
        ("Fits my iphone6. Works well", ["Fits my iphone6.", "Works well"]),
        ("It is no. 5 on my list. No. It broke.", ["It is no. 5 on my list.", "No.", "It broke."]),
        ("I gave it a 5. Would buy again.", ["I gave it a 5.", "Would buy again."]),
        ("Cables, plugs etc. Then it broke.", ["Cables, plugs etc.", "Then it broke."]),
        ("So good!!!love it", ["So good!!!", "love it"]),
        ("Wait...what", ["Wait...", "what"]),
        ("It broke. **Update** Now fine.", ["It broke.", "**Update** Now fine."]),
        ("电池很耐用。屏幕太暗了！", ["电池很耐用。", "屏幕太暗了！"]),
        ("यह अच्छा है। बैटरी खराब है।", ["यह अच्छा है।", "बैटरी खराब है।"]),
        ("Great sound, but the battery dies.", ["Great sound,", "but the battery dies."]),
        ("Although it is heavy, it rolls well.", ["Although it is heavy,", "it rolls well."]),
        ("", []),
        (" ... \n --- !!", []),
    ],
)
def test_boundaries(text, sentences):
    assert split(text) == sentences


@pytest.mark.parametrize(
    "text",
    [
        "Dr. Lee paid $4.99 for it, e.g. for calls.",
        "It weighs 2 lbs. with the case",
        "I bought it on amazon.com last week",
        "It cannot open manual.PDF on my phone",
        "See https://example.org/Help.Page for more",
        "Write to john.smith@example.org today",
        "It gave me nothing but trouble all week",
        "-5 degrees outside",
        "4.5 stars from me",
        "*Update* it broke",
        "Great!!!",
        "👍👍",
    ],
)
def test_what_stays_whole(text):
    assert split(text) == [text]


def test_settings():
    assert len(split("Great sound, but the battery dies.", clauses=False)) == 1
    assert len(split("It has a mech. Switch.")) == 2
    assert len(split("It has a mech. Switch.", abbreviations=["Mech."])) == 1


@pytest.mark.parametrize("unit", ["word ", "a, b ", "x", "好", "a1."])
def test_an_overlong_sentence_is_split_and_not_cut(unit):
    text = unit * 2000
    pieces = split(text)
    assert MAX_CHARS / 4 < min(map(len, pieces)) <= max(map(len, pieces)) <= MAX_CHARS
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


def test_punkt_is_spared_long_unbroken_runs(monkeypatch):
    """It takes quadratic time over them."""
    seen = []
    monkeypatch.setattr(
        segment.PunktSentenceTokenizer, "span_tokenize", lambda _, text: seen.append(text) or []
    )
    split("Fine.\nGood. " + "1." * 5000)
    assert seen == ["Fine."]


def test_offsets_are_ordered_and_no_letter_is_lost():
    words = "The battery it I but and the although no. etc. Mr. USB café 好 5 4.5 www.a.b a@b.c 👍"
    marks = [" ", " ", " ", "", ". ", ".", "!", "?!", "...", ", ", "; ", "\n", "\r\n- ", " • "]
    marks += ["。", "*", "**", '"', ")", " - ", "\xa0", "\t", "\n2) ", "…"]
    rng, splitter = random.Random(0), SentenceSplitter(max_chars=60)
    for _ in range(1500):
        parts = rng.choices(words.split(), k=rng.randrange(40))
        text = "".join(part + rng.choice(marks) for part in parts)
        spans = list(splitter.span_tokenize(text))
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        assert edges == sorted(edges), text
        for start, end in spans:
            assert 0 < end - start <= 60, text
            assert text[start:end] == text[start:end].strip(), text
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            # Only marks, and the numbers of a list, lie between sentences.
            assert not re.search(r"[^\W_\d]|👍|\d(?![.)\d])", text[start:end]), text
