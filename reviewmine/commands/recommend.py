"""`reviewmine recommend`: its arguments, and its results in a terminal."""

import argparse
import sys
from itertools import groupby
from typing import TYPE_CHECKING, Any

from reviewmine import recommend
from reviewmine.commands.options import add_options
from reviewmine.errors import SettingsError
from reviewmine.process import Outlet
from reviewmine.recommend.settings import RecommendSettings

if TYPE_CHECKING:
    import pandas as pd


def add_commands(subparsers: Any) -> None:
    """Add `recommend` and the commands under it."""
    parser = subparsers.add_parser("recommend", help="suggest items from users' ratings")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Any, about: str, usage: str, example: str) -> Any:
        added = commands.add_parser(
            name,
            help=about,
            usage=f"%(prog)s {usage} [options]",
            epilog=f"Example: reviewmine recommend {name} {example}",
        )
        added.set_defaults(run=run)
        return added

    train = command(
        "train",
        _train,
        "measure a recommender, and save it with its report",
        "RATINGS... [--items FILE] -o MODEL",
        "ratings.csv --items items.csv -o model",
    )
    train.add_argument("inputs", nargs="+", metavar="RATINGS", help="a table of user, item, rating")
    train.add_argument("--items", metavar="FILE", help="a table of titles, authors and categories")
    train.add_argument("-o", "--out", required=True, metavar="MODEL", help="the folder to write")
    add_options(train, RecommendSettings)

    for_user = command(
        "for-user",
        _for_user,
        "suggest items that a user has not rated",
        "MODEL (USER... | --all)",
        "model --all -o suggestions.csv",
    )
    _add_query(for_user)
    for_user.add_argument("users", nargs="*", metavar="USER", help="a user's id")
    for_user.add_argument("--all", action="store_true", dest="everyone", help="for every user")

    similar = command(
        "similar", _similar, "find the items most like one", "MODEL ITEM", 'model "Moby Dick"'
    )
    _add_query(similar)
    similar.add_argument("item", metavar="ITEM", help="an id, a title, or words of a title")
    similar.add_argument("--new", action="store_true", help="ITEM describes an unknown item")

    predict = command(
        "predict",
        _predict,
        "predict the ratings of pairs of user and item",
        "MODEL PAIRS -o FILE",
        "model pairs.csv -o predicted.csv",
    )
    _add_query(predict, is_ranking=False)
    predict.add_argument("pairs", metavar="PAIRS", help="a table of user and item, or -")
    predict.add_argument("--user-column", metavar="NAME", help="the column of users")
    predict.add_argument("--item-column", metavar="NAME", help="the column of items")
    predict.add_argument("--encoding", metavar="NAME", help="the text encoding, such as shift_jis")
    predict.add_argument("--collection", metavar="NAME", help="the MongoDB collection of pairs")


def _add_query(command: argparse.ArgumentParser, is_ranking: bool = True) -> None:
    command.add_argument("folder", metavar="MODEL", help="a folder that train wrote")
    command.add_argument(
        "-o", "--out", required=not is_ranking, metavar="FILE", help="the CSV file to write"
    )
    command.add_argument("--model", metavar="NAME", help="use one of the models inside a blend")
    if is_ranking:
        command.add_argument("-k", default=10, metavar="N", help="how many items (default: 10)")


def _train(inputs: list[str], out: str, **settings: Any) -> None:
    from reviewmine.terminal import TerminalProgress, say

    trained = recommend.train(inputs, out, progress=TerminalProgress(), **settings)

    from reviewmine.recommend import summary

    evaluation = trained.evaluation
    say(summary.method(evaluation) + "\n")
    for name, *figures in (summary.HEADS, *summary.rows(evaluation)):
        say(f"{name:10}" + "".join(f"{figure:>11}" for figure in figures))
    say("\npopular, trending and biases are the baselines. For RMSE, popular is the mean rating.")
    for caveat in summary.caveats(evaluation, trained.about["model"]):
        say(caveat)
    say(f"\nReport: {trained.folder}/report.html")


def _load(folder: str) -> recommend.Recommender:
    from reviewmine.terminal import TerminalProgress

    return recommend.load(folder, progress=TerminalProgress())


def _for_user(folder: str, users: list[str], everyone: bool, out: str | None, **query: Any) -> None:
    if everyone == bool(users):
        raise SettingsError("Either name some users or pass --all.")
    loaded = _load(folder)
    _show(loaded.for_user(users or loaded.users, out=out, **query), out, "suggestion")


def _similar(folder: str, item: str, out: str | None, **query: Any) -> None:
    _show(_load(folder).similar(item, out=out, **query), out, "similar item")


def _predict(folder: str, pairs: str, out: str, **query: Any) -> None:
    _show(_load(folder).predict(pairs, out, **query), out, "prediction")


def _show(table: pd.DataFrame, out: str | None, noun: str) -> None:
    from reviewmine.reviews.wording import counted
    from reviewmine.terminal import plain, say

    if out:
        say(f"Wrote {counted(len(table), noun)} to {out}")
        return
    outlet = Outlet(sys.stdout, is_result=True)
    for user, rows in groupby(table.itertuples(), lambda row: getattr(row, "user", None)):
        lines = [] if user is None else [f"For {user}"]
        for row in rows:
            name = f"{row.item}  {row.title[:100]}".rstrip()
            lines += [f"{row.rank:3}. {name}  ({row.score:.3g})", f"     {row.reason}"]
        outlet.write(plain("\n".join(lines) + "\n"))
