"""The `reviewmine` command: arguments in, one library call, result out."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import reviewmine
from reviewmine.errors import ReviewmineError
from reviewmine.settings import ReadSettings, Settings, switch
from reviewmine.terminal import TerminalProgress, plain, show_explanation, show_result


def _analyze(inputs: list[str], out: str, **settings: Any) -> None:
    show_result(reviewmine.analyze(inputs, out, progress=TerminalProgress(), **settings))


def _relabel(folder: str) -> None:
    show_result(reviewmine.relabel(folder, progress=TerminalProgress()))


def _explain(folder: str, text: str, out: str | None) -> None:
    show_explanation(reviewmine.load(folder).explain(text, figure=out))


def _convert(inputs: list[str], out: str, **settings: Any) -> None:
    table = reviewmine.convert(inputs, out, progress=TerminalProgress(), **settings)
    print(plain(f"Wrote {len(table):,} reviews to {out}"))


def _add_options(
    command: argparse.ArgumentParser, settings: type[ReadSettings], out: str, out_help: str
) -> None:
    command.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="a table of reviews, a folder of them, or -"
    )
    command.add_argument("-o", "--out", required=True, metavar=out, help=out_help)
    command.add_argument("--config", metavar="FILE", help="a TOML file of settings")
    for setting in fields(settings):
        flag, about = "--" + setting.name.replace("_", "-"), setting.metadata
        if about["check"] is switch and not setting.default:
            command.add_argument(flag, action="store_true", default=None, help=about["help"])
        elif about["metavar"]:
            command.add_argument(flag, metavar=about["metavar"], help=about["help"])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="reviewmine", description=reviewmine.__doc__)
    parser.add_argument("--version", action="version", version=reviewmine.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    analyze = commands.add_parser(
        "analyze",
        help="find a product's strengths and weaknesses in its reviews",
        epilog="Example: reviewmine analyze reviews.csv -o out",
    )
    _add_options(analyze, Settings, "DIR", "the folder for the report and the tables")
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

    convert = commands.add_parser(
        "convert",
        help="turn any export of reviews into a reviews.csv",
        epilog="Example: reviewmine convert export.xlsx -o reviews.csv",
    )
    _add_options(convert, ReadSettings, "FILE", "the CSV file to write")
    convert.set_defaults(run=_convert)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    arguments = vars(_parser().parse_args(argv))
    try:
        arguments.pop("run")(**arguments)
    except ReviewmineError as error:
        print(plain(f"Error: {error}"), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. Earlier results are whole; run it again to finish.", file=sys.stderr)
        return 130
    return 0
