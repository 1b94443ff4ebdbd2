"""The two files of a scrape: the reviews, and beside them the journal."""

import codecs
import glob
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
from filelock import FileLock, Timeout

from reviewmine.errors import OutputError
from reviewmine.files import replacing, writing
from reviewmine.inputs import read_reviews
from reviewmine.reviews import COLUMNS, DUPLICATE, Reviews, write_csv
from reviewmine.reviews.csv_file import check_csv_target
from reviewmine.reviews.sources import JOURNAL_SUFFIX
from reviewmine.reviews.table import combine
from reviewmine.scraping import tabling
from reviewmine.scraping.journal import Journal
from reviewmine.scraping.walking import Batch
from reviewmine.settings import ReadSettings, ScrapeSettings

_RESUMABLE_SECONDS = 7 * 86_400  # After that, the lists that were finished have new reviews.


class Output:
    """The reviews of one product so far. Making one reads what earlier runs left."""

    def __init__(self, path: Path, asin: str, marketplace: str, settings: ScrapeSettings) -> None:
        self.path, self._journal_path = path, path.with_name(path.name + JOURNAL_SUFFIX)
        self.notes: list[str] = []
        with writing(path):
            self.table = _earlier_reviews(path, asin)
            self.journal = self._earlier_journal(Journal(asin, marketplace), settings)
        self.held_before = len(self.table)
        self.is_resumed = bool(self.journal.trails)

    def add(self, batch: Batch) -> None:
        """Save a page's reviews, and only then that the page was had."""
        if batch.reviews:
            part = tabling.tabled("the page", [(self.journal.asin, r) for r in batch.reviews])
            self.notes = self.notes or part.notes
            self.table = _merged(self.table, part.table.assign(sort=batch.sort))
        if len(self.table):
            self._save()

    def finish(self) -> None:
        """Save the end of the walk, so that the next run starts another."""
        self.journal.trails, self.journal.scope = {}, ""
        self._save()

    def _save(self) -> None:
        table, journal = self.table, self.journal
        if len(table):
            table["capped"] = tabling.capped(table["stars"], journal.written).fillna(
                table["capped"]
            )
            if journal.histogram:
                counted = table["stars"].mask(table["skipped"] == DUPLICATE)
                table["weight"] = tabling.weights(counted, journal.histogram)
        write_csv(table, self.path)
        with replacing(self._journal_path) as draft:
            draft.write_text(journal.to_json(), "utf-8")

    def _earlier_journal(self, fresh: Journal, settings: ScrapeSettings) -> Journal:
        fresh.scope = f"stars {settings.stars}, at most {settings.max_reviews}"
        if self.table.empty or not self._journal_path.exists():
            return fresh
        journal = Journal.from_json(self._journal_path.read_bytes())
        if journal is None or journal.asin != fresh.asin:
            return fresh
        if journal.marketplace != fresh.marketplace:
            raise OutputError(
                f"{self.path} holds this product's reviews from {journal.marketplace}, and its "
                f"ratings on {fresh.marketplace} are others. Choose another -o."
            )
        had = {id for trail in journal.trails.values() for id in trail.ids}
        is_recent = time.time() - self._journal_path.stat().st_mtime < _RESUMABLE_SECONDS
        if not (is_recent and journal.scope == fresh.scope and had <= set(self.table["review_id"])):
            journal.trails, journal.scope = {}, fresh.scope
        return journal


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep a second scrape away from the file, and clear up after one that was killed."""
    check_csv_target(path)
    lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=0)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise OutputError(f"Another scrape is writing {path}. Wait until it ends.") from None
    try:
        with writing(path):
            for name in (path.name, path.name + JOURNAL_SUFFIX):
                for draft in path.parent.glob(f".{glob.escape(name)}.[0-9]*.part"):
                    draft.unlink()
        yield
    finally:
        with suppress(OSError):  # Windows keeps an open file, and the library then removes it.
            Path(lock.lock_file).unlink()
        lock.release()


def _earlier_reviews(path: Path, asin: str) -> pd.DataFrame:
    """Read the file if it is a table of ours about this product, and refuse any other."""
    header, rows = b"", b""
    if path.exists():
        with path.open("rb") as file:
            header, rows = file.readline(1000).removeprefix(codecs.BOM_UTF8), file.read(1000)
    is_ours = tuple(re.findall(r"\w+", header.decode(errors="replace"))) == COLUMNS
    if not rows.strip() and (is_ours or not header.strip()):
        return tabling.tabled("", []).table.drop(columns="user")
    if not is_ours:
        raise OutputError(
            f"{path} exists, and does not have the columns of a scrape, so it is left as it is. "
            "Choose another -o, or move that file."
        )
    table = read_reviews(path, ReadSettings(stars_scale=(1, 5))).table
    is_of_product = table["product"].str.zfill(len(asin)) == asin  # Excel drops an ISBN's zeros.
    if not is_of_product.all() or (table["skipped"] == "malformed row").any():
        raise OutputError(
            f"{path} holds rows that are not reviews of {asin}, so it is left as it is. Choose "
            "another -o for each product; analyze takes several files."
        )
    return table.assign(product=asin)


def _merged(held: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """A review that comes again keeps its place and its sort orders, and takes its latest state."""
    rows = pd.concat([held.assign(user=""), new], ignore_index=True)
    sorts: dict[str, list[str]] = {}
    for id, sort in zip(rows["review_id"], rows["sort"], strict=True):
        sorts.setdefault(id, []).append(sort)
    rows = rows.drop_duplicates("review_id", keep="last").set_index("review_id").loc[list(sorts)]
    rows["sort"] = pd.array(list(map(tabling.joined_sorts, sorts.values())), dtype="str")
    return combine([Reviews(rows.reset_index(), {}, [])], [], ReadSettings()).table
