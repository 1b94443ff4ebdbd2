"""`reviewmine ratings train` and `reviewmine ratings predict`."""

import argparse
from typing import TYPE_CHECKING, Any

from reviewmine import ratings
from reviewmine.commands.options import add_inputs, add_options
from reviewmine.ratings.settings import PredictSettings, TrainSettings

if TYPE_CHECKING:
    from reviewmine.report.document import Table


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    """Add `ratings` and its commands."""
    about = "predict ratings from text, and find reviews whose text and stars disagree"
    parser = subparsers.add_parser("ratings", help=about, description=about.capitalize() + ".")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    train = commands.add_parser(
        "train",
        help="learn from reviews that have stars",
        epilog="Example: reviewmine ratings train reviews.csv -o model --task three",
    )
    add_inputs(train, "MODEL", "the folder for the model and its report")
    add_options(train, TrainSettings)
    train.set_defaults(run=_train)

    predict = commands.add_parser(
        "predict",
        help="rate reviews with a trained model",
        epilog="Example: reviewmine ratings predict model feedback.csv -o rated.csv",
    )
    predict.add_argument("folder", metavar="MODEL", help="a folder that train wrote")
    add_inputs(predict, "FILE", "the CSV file to write")
    predict.usage = "%(prog)s MODEL INPUT... -o FILE [options]"
    add_options(predict, PredictSettings)
    predict.set_defaults(run=_predict)


def _train(inputs: list[str], out: str, **settings: Any) -> None:
    from reviewmine.ratings import wording
    from reviewmine.store.model_folder import REPORT
    from reviewmine.terminal import TerminalProgress, say

    model = ratings.train(inputs, out, progress=TerminalProgress(), **settings)
    board = wording.leaderboard_table(model.about)
    _show(board, board.note)
    _show(wording.overall_table(model.about))
    _show(wording.class_table(model.about), *model.about["caveats"])
    say(f"Report: {model.folder and model.folder / REPORT}")


def _predict(folder: str, inputs: list[str], out: str, **settings: Any) -> None:
    from reviewmine.reviews.wording import counted
    from reviewmine.terminal import TerminalProgress, say

    table = ratings.load(folder).predict(inputs, out, progress=TerminalProgress(), **settings)
    counts = table["predicted"].value_counts().sort_index()
    each = ", ".join(f"{name}: {count:,}" for name, count in counts.items())
    say(f"Wrote {counted(counts.sum(), 'prediction')} to {out} ({each}).")
    if len(rated := table.dropna(subset="given")):
        right = (rated["predicted"] == rated["given"]).mean()
        commonest = rated["given"].value_counts(normalize=True).max()
        say(
            f"Of {counted(len(rated), 'review')} with stars, {right:.1%} are predicted as given "
            f"(the commonest class holds {commonest:.1%})."
        )
        say(f"Text and stars disagree in {rated['disagrees'].sum():,}: see the column disagrees.")


def _show(table: Table, *notes: str) -> None:
    from reviewmine.terminal import say

    rows = [table.heads, *table.rows]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = [
        "  ".join(["", name.ljust(first), *map(str.rjust, cells, widths, strict=True)]).rstrip()
        for name, *cells in rows
    ]
    say("\n".join([table.title, *lines, *filter(None, notes), ""]))
