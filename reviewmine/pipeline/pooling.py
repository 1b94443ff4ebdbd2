"""Add reviews to those that a folder holds, without counting one twice or mixing two products."""

from dataclasses import dataclass

import pandas as pd

from reviewmine.encoders import text_key
from reviewmine.errors import OutputError
from reviewmine.reviews import DUPLICATE
from reviewmine.reviews.identity import complete_ids, duplicates
from reviewmine.reviews.wording import counted

_CONTENT = ["product", "stars", "date", "title", "text"]
_TELLING = 50  # Two products may share a review shorter than this by chance.


@dataclass(frozen=True)
class Pool:
    """The stored reviews followed by the new ones."""

    reviews: pd.DataFrame
    ids: pd.Series
    """The id in `reviews` of each row of the input, with the input's index."""
    note: str


def pool(stored: pd.DataFrame, incoming: pd.DataFrame, add: bool) -> Pool:
    """Join by `review_id`. A review that is read again replaces its stored copy."""
    index, incoming = incoming.index, incoming.reset_index(drop=True)
    for match in (_true_ids, _ids_of_new_repeats, _ids_of_renamed):
        incoming = incoming.assign(review_id=match(stored, incoming))
    position = _numbered(stored[["review_id"]]).get_indexer(_numbered(incoming[["review_id"]]))
    known, new = incoming[position >= 0].set_axis(position[position >= 0]), incoming[position < 0]
    if not add and not _same_product(stored, incoming, known):
        raise OutputError(
            f"The folder holds {counted(len(stored), 'review')}, and these share no review and no "
            "product with them. Pass --add if they are of the same product, --replace to start "
            "over (a copy of topics.toml is kept), or choose another -o."
        )
    held, brought = set(stored["product"]) - {""}, set(incoming["product"]) - {""}
    if not add and len(held) == 1 and brought - held:
        raise OutputError(
            f"The folder holds reviews of {min(held)!r} only, and these are also of "
            f"{min(brought - held)!r}. Pass --product to take that one product's reviews, --add "
            "to pool them all, or choose another -o."
        )
    changed = (known["text"] != stored["text"].loc[known.index]).sum()
    # An export that lacks a column leaves what an earlier one said.
    fuller = known.replace("", None).drop(columns=["title", "text", "skipped"])
    known = known.assign(**fuller.fillna(stored.loc[known.index, fuller.columns]))
    known["sort"] = _both_sorts(known["sort"], stored["sort"].loc[known.index])
    reviews = pd.concat([pd.concat([stored.drop(known.index), known]).sort_index(), new])
    reviews = reviews.reset_index(drop=True).astype(stored.dtypes)
    reviews["skipped"] = reviews["skipped"].mask(duplicates(reviews), DUPLICATE)
    note = f"{counted(len(new), 'new review')}, added to the {len(stored):,} in the folder."
    if changed:
        note += f" {changed:,} of those had another text, and were updated."
    if others := len(stored) - len(known):
        note += f" The {others:,} that are not in this input still count; --replace starts over."
    return Pool(reviews, incoming["review_id"].set_axis(index), note)


def _both_sorts(now: pd.Series, before: pd.Series) -> pd.Series:
    """A review that one scrape got as recent and the next as helpful was got both ways."""
    return now.mask((before != "") & (now != before), "helpful,recent")


def _numbered(table: pd.DataFrame) -> pd.Index:
    """A key for each row, which differs between repeats."""
    keys = pd.util.hash_pandas_object(table, index=False)
    return pd.MultiIndex.from_arrays([keys, keys.groupby(keys).cumcount()])


def _true_ids(stored: pd.DataFrame, incoming: pd.DataFrame) -> pd.Series:
    """Keep the input's ids, unless they only number its rows: then go by content."""
    ids = incoming["review_id"]
    texts = ids.map(stored.drop_duplicates("review_id").set_index("review_id")["text"])
    clashes = texts.notna() & (texts != incoming["text"])
    are_numbers = ids.str.fullmatch(r"\d{1,7}").all()
    # Among real ids, a few clashes are reviews that their authors edited.
    shared = texts.notna().sum()
    if clashes.sum() <= (shared / 10 if are_numbers else max(2, shared / 2)):
        return ids
    contents = _numbered(incoming[_CONTENT])
    position = _numbered(stored[_CONTENT]).get_indexer(contents)
    made = [f"{id}-{text_key(str(content))[:8]}" for id, content in zip(ids, contents, strict=True)]
    ids = ids.mask(texts.notna(), pd.Series(made, dtype="str"))
    return ids.mask(position >= 0, stored["review_id"].iloc[position].set_axis(ids.index))


def _ids_of_new_repeats(stored: pd.DataFrame, incoming: pd.DataFrame) -> pd.Series:
    """With no id, date or author, this month's "Good" has the id of last month's. Number it on.

    That is safe only where the long reviews show that the input does not overlap the folder.
    """
    ids, telling = incoming["review_id"], incoming["text"][_is_telling(incoming)]
    if telling.empty or not _is_telling(stored).any() or telling.isin(stored["text"]).any():
        return ids
    earlier, repeats = (rows[rows["review_id"] == _bare_ids(rows)] for rows in (stored, incoming))
    repeats = repeats[repeats["date"] == ""]
    numbered_on = _bare_ids(pd.concat([earlier, repeats], ignore_index=True))[len(earlier) :]
    return ids.mask(ids.index.isin(repeats.index), numbered_on.set_axis(repeats.index))


def _bare_ids(reviews: pd.DataFrame) -> pd.Series:
    """The ids that reviews get when the input names neither them nor their authors."""
    blank = pd.Series("", index=reviews.index, dtype="str")
    return complete_ids(reviews.assign(review_id=blank), blank)


def _ids_of_renamed(stored: pd.DataFrame, incoming: pd.DataFrame) -> pd.Series:
    """Know stored reviews by content when they come again under other ids.

    They do when an export gains or loses a column, or a scraper makes up ids on each run.
    """
    ids = incoming["review_id"]
    old, new = stored[~stored["review_id"].isin(ids)], incoming[~ids.isin(stored["review_id"])]
    names = [name for name in _CONTENT if name != "stars"]  # One 0 turns 1-10 into another scale.
    shared = [name for name in names if any(old[name] != "") and any(new[name] != "")]
    if "text" not in shared:
        return ids
    position = _numbered(old[shared]).get_indexer(_numbered(new[shared]))
    again = new[position >= 0]
    fewest = min(_is_telling(old).sum(), _is_telling(new).sum())
    if _is_telling(again).sum() <= max(2, fewest / 2):
        return ids
    theirs = old["review_id"].iloc[position[position >= 0]].set_axis(again.index)
    return ids.mask(ids.index.isin(again.index), theirs)


def _is_telling(reviews: pd.DataFrame) -> pd.Series:
    return reviews["text"].str.len() > _TELLING


def _same_product(stored: pd.DataFrame, incoming: pd.DataFrame, known: pd.DataFrame) -> bool:
    products = set(stored["product"]) & set(incoming["product"])
    telling = _is_telling(known) & known["text"].isin(stored["text"])
    return bool(products - {""} or telling.any() or len(known) > len(incoming) / 2)
