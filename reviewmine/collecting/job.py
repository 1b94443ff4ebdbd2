"""The steps of a scrape in order, and what the user is told of them."""

import time
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from reviewmine.collecting.output import Output, locked
from reviewmine.progress import Progress
from reviewmine.reviews.wording import counted
from reviewmine.scraping.cookies import read_cookies
from reviewmine.scraping.errors import ScrapeError
from reviewmine.scraping.fetching import Fetcher
from reviewmine.scraping.links import Product, host_of, parse_product, short_link
from reviewmine.scraping.sign_in import choose_marketplace, sign_in
from reviewmine.scraping.site import Site, expand
from reviewmine.scraping.tabling import levels_named, weighing_note
from reviewmine.scraping.walking import Walk
from reviewmine.settings import ScrapeSettings


def scrape(
    product: str,
    out: str | PathLike[str],
    *,
    cookies: str | PathLike[str],
    config: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Fetch an Amazon product's reviews into the CSV file `out`, and return all that it holds.

    `product` is an ASIN or a link, and `cookies` a file of a signed-in browser's cookies.
    `settings` are those of `ScrapeSettings`, and override the TOML file `config`. Raises
    `ReviewmineError` if it has to stop; `out` then keeps what was fetched, and the same call
    goes on from there.
    """
    resolved, progress = ScrapeSettings.resolve(config, **settings), progress or Progress()
    exported, now = read_cookies(cookies), time.time()
    wanted = _product(str(product), resolved)
    marketplace = wanted.marketplace or choose_marketplace(exported, now)
    signed = sign_in(exported, marketplace, now, host_of(resolved.base_url or ""))
    if signed.doubt:
        progress.announce(f"{signed.doubt} Amazon may ask you to sign in again.")

    path = Path(out).expanduser()
    with locked(path), closing(Fetcher(f"www.{marketplace}", signed.cookies, resolved)) as fetcher:
        site = Site(marketplace, fetcher, resolved, progress)
        asin = wanted.asin or site.product_of(wanted.review_path)
        output = Output(path, asin, marketplace, resolved)
        walk = Walk(site, output.journal, resolved)
        progress.note(
            f"{'Resuming' if output.is_resumed else 'Fetching'} the reviews of {asin} on "
            f"{marketplace}, with {resolved.pause:g} s between requests."
        )
        _fetch(walk, output, progress)
        faults = walk.faults()
        if len(output.table) or not faults:
            output.finish()
    for note in _summary(output, resolved):
        progress.note(note)
    if len(output.table) and output.journal.histogram is None:
        progress.announce(
            "No histogram of ratings was found, so the reviews are not weighted. "
            "Give analyze the shares from the product's page with --star-mix."
        )
    if faults:
        raise ScrapeError(_incomplete(faults, output))
    return output.table


def _product(pasted: str, settings: ScrapeSettings) -> Product:
    short = short_link(pasted)
    return parse_product(expand(*short, settings) if short else pasted)


def _fetch(walk: Walk, output: Output, progress: Progress) -> None:
    try:
        with progress.stage("Fetching reviews"):
            for batch in walk.batches():
                output.add(batch)
                progress.advance(walk.done, walk.expected)
    except ScrapeError as stop:
        raise ScrapeError(f"{stop} Then run the same command to resume. {_kept(output)}") from None


def _kept(output: Output) -> str:
    if output.table.empty:
        return "Nothing was fetched so far."
    return f"{output.path} keeps the {counted(len(output.table), 'review')} so far."


def _summary(output: Output, settings: ScrapeSettings) -> list[str]:
    stars, journal = output.table["stars"], output.journal
    notes = []
    for level in (level for level in settings.stars if level in journal.written):
        count, written = int((stars == level).sum()), journal.written[level]
        of = f" of {written:,}" if written and written > count else ""
        none = "none" if written == 0 else "none fetched"
        notes.append(f"{levels_named([level])}: {counted(count, 'review') if count else none}{of}")
    if output.held_before:
        new = counted(len(stars) - output.held_before, "new review")
        notes.append(f"{new}, added to the {output.held_before:,} in the file.")
    if len(stars) and journal.histogram:
        notes.append(weighing_note(stars, journal.histogram))
    elif not any(journal.written.values()) and not len(stars):
        notes.append("Amazon says that there are no written reviews at these star levels.")
    return [*notes, *output.notes]


def _incomplete(faults: dict[str, list[int]], output: Output) -> str:
    what = "; ".join(f"at {levels_named(levels)} it {fault}" for fault, levels in faults.items())
    return (
        f"Amazon did not give every list in full: {what}. {_kept(output)} Export fresh cookies "
        "and run the same command later, or save the pages from a browser."
    )
