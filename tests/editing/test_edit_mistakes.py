"""A mistake in topics.toml gets its line, its cause and a remedy, and changes nothing."""

import pytest
from folders import contents, write_labels
from invented import WordEncoder, invented_reviews

import reviewmine
from reviewmine.cli import main
from reviewmine.errors import LabelsError

# The line at fault ends in "<". Each file follows a comment that names the same ids and keys.
COMMENT = "# [topics.lid-latch] merge = lable, lid-lach, pitch, cord-length\n"
MISTAKES = {
    "no quotes": ("[topics.grip]\nlabel = Grip<", "not valid TOML", "double quotes"),
    "curly quotes": ("[topics.grip]\nlabel = “Grip”<", "not valid TOML", "straight"),
    "open list": ('[topics.grip]\nmerge = ["pitch"<', "not valid TOML", "close it"),
    "capital switch": ("[topics.grip]\ndrop = True<", "not valid TOML", "lower case"),
    "accent in an id": ("[topics.poignée]<", "not valid TOML", "Accents need quotes"),
    "an example has the key's word": (
        '[topics.grip]\nexamples = ["Do not drop it.", "One drop."]\ndrop = 1<',
        "drop must be",
        "true or false",
    ),
    "table twice": ("[topics.grip]\n\n[topics.grip]<", "not valid TOML", "Edit it there"),
    "key twice": ('[topics.grip]\nlabel = "A"\nlabel = "B"<\n', "not valid TOML", "Edit it there"),
    "unknown table": ("[topics.grip]\n[topics.lid-lach]<", "no topic 'lid-lach'", "'lid-latch'?"),
    "unknown and unlike any": ("[topics.zzz]<", "no topic 'zzz'", "new = true"),
    "unknown in a merge": (
        '[topics.grip]\nmerge = [\n  "pitch",\n  "lid-lach",<\n]',
        "no topic 'lid-lach'",
        "'lid-latch'?",
    ),
    "misspelt key": ('[topics.grip]\nlable = "Grip"<', "no key 'lable'", "'label'?"),
    "misspelt heading": ('[topic.grip]<\nlabel = "Grip"', "'topic' is unknown", "[topics.ID]"),
    "merge is no list": ('[topics.grip]\nmerge = "pitch"<', "merge must be a list", '["low-ink"'),
    "quoted switch": ('[topics.grip]\ndrop = "true"<', "drop must be", "no quotes"),
    "empty label": ('[topics.grip]\nlabel = " "<', "label must be", "1 to 200"),
    "merged into two": (
        '[topics.grip]\nmerge = ["pitch"]\n[topics.filter]\nmerge = ["pitch"]<',
        "both 'grip' and 'filter'",
        "Keep one",
    ),
    "cycle": (
        '[topics.grip]\nmerge = ["filter"]<\n[topics.filter]\nmerge = ["grip"]',
        "filter -> grip -> filter",
        "Remove one",
    ),
    "merged into itself": ('[topics.grip]\nmerge = ["grip"]<', "cycle", "Remove"),
    "merged into its own subtopic": (
        '[topics.grip]\nmerge = ["handle-grip"]<',
        "'grip' is a subtopic of 'handle-grip'",
        "promote = true",
    ),
    "merge of something dropped": (
        '[topics.pitch]\ndrop = true\n[topics.grip]\nmerge = ["pitch"]<',
        "'pitch' is dropped",
        "Remove the merge or the drop",
    ),
    "merge into something dropped": (
        '[topics.handle-grip]\ndrop = true\n[topics.grip]\nmerge = ["pitch"]<',
        "'handle-grip' is dropped",
        "Remove the merge or the drop",
    ),
    "own topic with no examples": ("[topics.rust]\nnew = true<", "needs examples", '["A sentence'),
}


@pytest.mark.parametrize("notepad", [False, True])
@pytest.mark.parametrize(("text", "cause", "remedy"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_explained_and_changes_nothing(out, text, cause, remedy, notepad):
    text = COMMENT + text
    line = text[: text.index("<")].count("\n") + 1
    text = text.replace("<", "")
    write_labels(out, "\ufeff" + text.replace("\n", "\r\n") if notepad else text)
    before = contents(out)
    with pytest.raises(LabelsError) as raised:
        reviewmine.relabel(out)
    message = str(raised.value)
    assert message.startswith(f"{out / 'topics.toml'}, line {line}: ")
    assert cause in message
    assert remedy in message
    assert contents(out) == before


def test_a_file_in_another_encoding_is_named_as_such(out):
    (out / "topics.toml").write_bytes('[topics.grip]\nlabel = "Poignée"'.encode("cp1252"))
    with pytest.raises(LabelsError, match=r"line 2: .*Save it as UTF-8"):
        reviewmine.relabel(out)


def test_the_command_reports_a_mistake_and_fails(out, capsys):
    write_labels(out, "[topics.lid-lach]")
    assert main(["relabel", str(out)]) == 1
    assert "line 1: there is no topic 'lid-lach'" in capsys.readouterr().err


def test_analyze_refuses_a_mistake_before_it_embeds_anything(out):
    write_labels(out, "[topics.lid-lach]")
    before, encoder = contents(out), WordEncoder()
    with pytest.raises(LabelsError, match="lid-lach"):
        reviewmine.analyze(invented_reviews(30, seed=1, prefix="N"), out, model=encoder)
    assert encoder.seen == []
    assert contents(out) == before
