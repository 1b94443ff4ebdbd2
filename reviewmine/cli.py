"""The `reviewmine` command: arguments in, one library call, result out.

Each command imports what it needs, so that `--help` is quick and an early Ctrl-C is caught.
"""

import argparse
import gc
import signal
from collections.abc import Sequence
from typing import Any, NoReturn

import reviewmine
from reviewmine.commands import ratings, recommend
from reviewmine.commands.options import add_inputs, add_options
from reviewmine.errors import ReviewmineError, without_password
from reviewmine.process import interruptible, leave_quickly, tolerate_encodings
from reviewmine.settings import ReadSettings, ScrapeSettings, Settings


def _analyze(inputs: list[str], out: str, **settings: Any) -> None:
    from reviewmine.terminal import TerminalProgress, show_result

    show_result(reviewmine.analyze(inputs, out, progress=TerminalProgress(), **settings))


def _relabel(folder: str) -> None:
    from reviewmine.terminal import TerminalProgress, show_result

    show_result(reviewmine.relabel(folder, progress=TerminalProgress()))


def _explain(folder: str, text: str, out: str | None) -> None:
    from reviewmine.terminal import show_explanation

    show_explanation(reviewmine.load(folder).explain(text, figure=out))


def _find(folder: str, text: str, out: str | None, words: bool) -> None:
    from reviewmine.terminal import show_found

    show_found(reviewmine.load(folder).find(text, out, words=words), out)


def _convert(inputs: list[str], out: str, **settings: Any) -> None:
    from reviewmine.reviews.wording import counted
    from reviewmine.terminal import TerminalProgress, say

    table = reviewmine.convert(inputs, out, progress=TerminalProgress(), **settings)
    say(f"Wrote {counted(len(table), 'review')} to {out}")


def _scrape(product: str, out: str, **settings: Any) -> None:
    from reviewmine.reviews.wording import counted
    from reviewmine.terminal import TerminalProgress, say

    table = reviewmine.scrape(product, out, progress=TerminalProgress(), **settings)
    say(f"Wrote {counted(len(table), 'review')} to {out}")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(without_password(message))


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="reviewmine", description=reviewmine.__doc__)
    parser.add_argument("--version", action="version", version=reviewmine.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    analyze = commands.add_parser(
        "analyze",
        help="find a product's strengths and weaknesses in its reviews",
        epilog="Example: reviewmine analyze reviews.csv -o out",
    )
    add_inputs(analyze, "DIR", "the folder for the report and the tables")
    add_options(analyze, Settings)
    analyze.set_defaults(run=_analyze)

    relabel = commands.add_parser(
        "relabel",
        help="apply your edits in DIR/topics.toml, and rewrite every output",
        epilog="Example: reviewmine relabel out",
    )
    relabel.add_argument("folder", metavar="DIR", help="a folder that analyze wrote")
    relabel.set_defaults(run=_relabel)

    explain = commands.add_parser(
        "explain",
        help="show a text's topic probabilities, and each word's part in them",
        epilog='Example: reviewmine explain out "The tank leaks overnight"',
    )
    explain.add_argument("folder", metavar="DIR", help="a folder that analyze wrote")
    explain.add_argument("text", metavar="TEXT", help="a sentence or a short review")
    explain.add_argument("-o", "--out", metavar="FILE", help="also draw it, as .png or .svg")
    explain.set_defaults(run=_explain)

    find = commands.add_parser(
        "find",
        help="count the reviews that say something, in its words or by meaning",
        epilog='Example: reviewmine find out "the tank leaks" -o leaks.csv',
    )
    find.add_argument("folder", metavar="DIR", help="a folder that analyze wrote")
    find.add_argument("text", metavar="TEXT", help="a word, a phrase or a short sentence")
    find.add_argument(
        "-o", "--out", metavar="FILE", help="write all the sentences to this CSV file"
    )
    find.add_argument(
        "--words", action="store_true", help="match only its words, which loads no model"
    )
    find.set_defaults(run=_find)

    convert = commands.add_parser(
        "convert",
        help="turn any export of reviews into a reviews.csv",
        epilog="Example: reviewmine convert export.xlsx -o reviews.csv",
    )
    add_inputs(convert, "FILE", "the CSV file to write")
    add_options(convert, ReadSettings)
    convert.set_defaults(run=_convert)

    scrape = commands.add_parser(
        "scrape",
        help="fetch an Amazon product's reviews into a reviews.csv",
        usage="%(prog)s ASIN_OR_URL --cookies FILE -o FILE [options]",
        description="Scraping may breach Amazon's terms. Pages that you save from a browser "
        "need no cookies: give them to analyze.",
        epilog="Example: reviewmine scrape B0EXAMPLE1 --cookies cookies.json -o reviews.csv",
    )
    scrape.add_argument("product", metavar="ASIN_OR_URL", help="a link to the product, or its ASIN")
    scrape.add_argument(
        "--cookies",
        required=True,
        metavar="FILE",
        help="a signed-in browser's cookies: JSON, cookies.txt or a Cookie header",
    )
    scrape.add_argument(
        "-o", "--out", required=True, metavar="FILE", help="the CSV file to write, or to add to"
    )
    add_options(scrape, ScrapeSettings)
    scrape.set_defaults(run=_scrape)
    ratings.add_commands(commands)
    recommend.add_commands(commands)
    return parser


def _run(argv: Sequence[str] | None) -> tuple[int, str]:
    try:
        with interruptible():
            tolerate_encodings()
            arguments = vars(_parser().parse_args(argv))
            arguments.pop("run")(**arguments)
    except ReviewmineError as error:
        return 1, f"Error: {error}"
    except MemoryError:
        return 1, "Error: Out of memory. Close other programs, or pass --sample 20000."
    except KeyboardInterrupt:
        return 130, "Interrupted. Earlier results are whole; run it again to finish."
    return 0, ""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    ending: list[int] = []
    if argv is None:  # The process is ours, and its libraries make a million lasting objects.
        gc.set_threshold(200_000)
        leave_quickly(ending)
    status, message = _run(argv)
    if argv is None:  # The process is about to end.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        ending.append(status)
    if message:
        from reviewmine.terminal import say

        say(message, stderr=True)
    return status
