"""Which review a row is: its id, and whether an earlier row is the same review."""

from collections import Counter
from hashlib import blake2b

import pandas as pd

DUPLICATE = "duplicate"

_LONGEST_COINCIDENCE = 50


def names_one_review(ids: pd.Series, texts: pd.Series, allow_edits: bool = True) -> bool:
    """Tell whether rows that share an id share their text, but for a few that were edited."""
    filled = ids != ""
    shared = filled & ids.duplicated(keep=False)
    pairs = pd.DataFrame({"id": ids[shared], "text": texts[shared]}).drop_duplicates()
    edits = max(filled.sum() / 10, min(2, filled.sum() / 3)) if allow_edits else 0
    return pairs["id"].duplicated().sum() <= edits


def without_excerpts(ids: pd.Series, texts: pd.Series) -> pd.Series:
    """Give a row its id's longest text, if its own is the start of that or differs in spacing."""
    shared = (ids != "") & ids.duplicated(keep=False)
    rows = list(zip(ids[shared].tolist(), texts[shared].tolist(), strict=True))
    squeezed = [(id, "".join(text.split()).rstrip(".…")) for id, text in rows]
    longest = dict(sorted(squeezed, key=lambda row: len(row[1])))
    whole = [
        longest[id] if text and longest[id].startswith(text) else text for id, text in squeezed
    ]
    return texts.mask(shared, pd.Series(whole, index=texts.index[shared], dtype="str"))


def complete_ids(table: pd.DataFrame, users: pd.Series) -> pd.Series:
    """Give each row that has no id one made from its content, and number the repeats."""
    ids = table["review_id"]
    rows = table.loc[ids == "", ["product", "variant", "stars", "date", "title", "text"]]
    columns = [column.tolist() for _, column in rows.items()] + [users[ids == ""].tolist()]
    seen: Counter[str] = Counter()
    made = []
    for row in zip(*columns, strict=True):
        digest = "r" + blake2b("\0".join(map(str, row)).encode(), digest_size=8).hexdigest()
        seen[digest] += 1
        made.append(digest if seen[digest] == 1 else f"{digest}-{seen[digest]}")
    return ids.mask(ids == "", pd.Series(made, index=rows.index, dtype="str"))


def duplicates(table: pd.DataFrame) -> pd.Series:
    """Mark the rows that repeat an earlier id, or its stars, date and long text."""
    marked = table["skipped"] == DUPLICATE
    rest = table[~marked] if marked.any() else table
    long = rest["text"].str.len() > _LONGEST_COINCIDENCE
    found = rest["review_id"].duplicated() | (long & rest.duplicated(["stars", "date", "text"]))
    return found.reindex(table.index, fill_value=True)
