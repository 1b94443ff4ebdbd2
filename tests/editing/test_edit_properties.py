"""What holds for any valid set of edits. Each seed draws one."""

import json
import random

import pandas as pd
import pytest
from folders import IDS, contents, relabelled

import reviewmine

PARENTS = {part: topic for topic, parts in IDS.items() for part in parts}


def draw_edits(rng, sentences):
    """Return tables by id, and the topic that each subtopic should end in."""
    tables = {id: {} for id in [*IDS, *PARENTS]}
    ends, living = {}, []
    # An id is merged only into one that is settled and not dropped, so the set is valid.
    waiting = sorted(IDS)
    while waiting:
        id = waiting.pop(rng.randrange(len(waiting)))
        waiting += IDS.get(id, [])
        edit = rng.choice(["merge", "merge", "drop", "promote", "none", "none"])
        if edit == "merge" and living:
            target = rng.choice(living)
            tables[target].setdefault("merge", []).append(id)
            ends[id] = ends[target]
        elif edit in ("drop", "promote"):
            tables[id][edit] = True
            ends[id] = id if edit == "promote" else ""
        else:
            ends[id] = ends[PARENTS[id]] if id in PARENTS else id
        living += [id] if ends[id] else []
        if rng.random() < 0.3:
            tables[id]["label"] = f"Étiquette {rng.randrange(5)}"
    for number in range(rng.choice([0, 0, 1, 2])):
        tables[f"own-{number}"] = {"new": True, "examples": rng.sample(sentences, 2)}
    return tables, ends


def shuffled_toml(tables, rng):
    def shuffled(items):
        return rng.sample(list(items), len(items))

    lines = []
    for id, table in shuffled(tables.items()):
        lines.append(f"[topics.{id}]")
        for key, value in shuffled(table.items()):
            lines.append(f"{key} = {json.dumps(shuffled(value) if type(value) is list else value)}")
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(8))
def test_edits_keep_each_sentence_once_in_any_order_however_often_applied(out, unedited, seed):
    rng, before = random.Random(seed), unedited.sentences
    tables, ends = draw_edits(rng, sorted(set(before["text"])))
    result = relabelled(out, shuffled_toml(tables, rng))

    after, ids = result.sentences, ["topic_id", "subtopic_id"]
    pd.testing.assert_frame_equal(after.drop(columns=ids), before.drop(columns=ids))
    expected = before["subtopic_id"].map(ends | {"": ""})
    assert ((after["topic_id"] == expected) | after["topic_id"].str.startswith("own-")).all()
    reviews = after.query("topic_id != ''").groupby("topic_id")["review_id"].nunique()
    assert result.topics.set_index("topic_id")["reviews"].to_dict() == reviews.to_dict()
    pairs = after.query("subtopic_id != ''")[ids].drop_duplicates().values.tolist()
    assert sorted(result.subtopics[["parent", "topic_id"]].values.tolist()) == sorted(pairs)

    once = contents(out)
    reviewmine.relabel(out)
    assert contents(out) == once

    reordered = shuffled_toml(tables, rng)
    relabelled(out, reordered)
    assert contents(out) == once | {"topics.toml": reordered.encode()}
