"""The report.html of a recommender."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from reviewmine.charts import Chart
from reviewmine.charts.axes import Scale, ceiling, x_axis
from reviewmine.charts.drawing import LEFT, SMALL
from reviewmine.charts.rows import Rows
from reviewmine.charts.sheet import Sheet
from reviewmine.charts.theme import AMOUNT, INK, NEUTRAL, tint
from reviewmine.errors import InputError
from reviewmine.recommend import summary
from reviewmine.recommend.ratings import Ratings
from reviewmine.recommend.settings import BASELINES, MODELS
from reviewmine.report.document import Document, Headline, Section, Table

if TYPE_CHECKING:
    from reviewmine.recommend.recommender import Recommender

_SHOWN = 5
_MEASURES = (
    "Recall@10 is the share of a user's held-out items that were among ten suggestions, averaged "
    "over users. NDCG@10 also rewards a high place. Coverage is the share of the catalogue that "
    "was suggested to anyone. RMSE is the typical error of a predicted rating: lower is better."
)


def page(recommender: Recommender, ratings: Ratings) -> Document:
    """Show how well the models did, examples of what the chosen one says, and the data."""
    evaluation, name = recommender.evaluation, recommender.about["model"]
    rows = [[*row, MODELS[row[0]]] for row in summary.rows(evaluation)]
    chosen = [number for number, row in enumerate(rows) if row[0] == name]
    results = Table([*summary.HEADS, "What it is"], rows, note=_MEASURES, prose=[5], marked=chosen)
    sizes = {"ratings": len(ratings), "users": ratings.users - 1, "items": ratings.items - 1}
    return Document(
        "Recommender",
        f"The model is {name}: {MODELS[name]}. {summary.method(evaluation)}",
        [
            Section("Results", [_chart(recommender), results], "on held-out ratings"),
            Section("Suggestions", _suggestions(recommender, ratings), "for three typical users"),
            Section("Similar items", _similar(recommender), "to the most rated"),
            Section("Data", [_facts(ratings), *recommender.about["notes"]]),
        ],
        {noun: f"{size:,}" for noun, size in sizes.items()},
        _headlines(recommender),
        summary.caveats(evaluation, name),
    )


def _headlines(recommender: Recommender) -> list[Headline]:
    evaluation, name = recommender.evaluation, recommender.about["model"]
    headlines = []
    for head, measure in zip(summary.HEADS[1:], recommender.results, strict=True):
        is_biases = evaluation.figures[name][measure] is None
        own = summary.figure(evaluation, "biases" if is_biases else name, measure)
        baseline = "the mean rating" if measure == "rmse" else "the most rated items"
        beside = f"{summary.figure(evaluation, 'popular', measure)} for {baseline}"
        headlines.append(Headline(head, own, beside))
    return headlines


def _chart(recommender: Recommender) -> Chart:
    recall = recommender.results["recall"].sort_values(ascending=False, kind="stable")
    title = "Held-out items found among ten suggestions"
    sheet = Sheet(title, "Recall@10 of each model. Grey bars are the baselines.", [])
    rows = Rows(recall.index, 26 * len(recall))
    body = sheet.body(rows.height + 16)
    plot = body._replace(bottom=body.bottom - 16)
    middles = rows.draw(sheet, plot)
    x = Scale(0, ceiling(recall.max() or 1), plot.left + rows.indent + 8, plot.right - 44)
    x_axis(sheet, plot, x)
    for (name, value), y in zip(recall.items(), middles, strict=True):
        colour = NEUTRAL if name in BASELINES else tint(AMOUNT, 0.5)
        is_chosen = name == recommender.about["model"]
        sheet.boxes((x(0), y - 8, x(value), y + 8), AMOUNT if is_chosen else colour)
        sheet.write(x(value) + 6, y, f"{value:.3f}", SMALL, INK, LEFT, bold=is_chosen)
    sheet.alt = f"Bars of Recall@10 by model, led by {recall.index[0]} at {recall.iloc[0]:.3f}."
    return Chart("recall", title, sheet)


def _listing(table: pd.DataFrame, title: str) -> Table:
    names = table["title"].mask(table["title"] == "", table["item"])
    rows = [[name[:120], reason] for name, reason in zip(names, table["reason"], strict=True)]
    return Table(["Item", "Reason"], rows, title, prose=[0, 1])


def _suggestions(recommender: Recommender, ratings: Ratings) -> list[Table]:
    """Users are not named, so that the page can be passed on."""
    counts = ratings.per_user[1:]
    regulars = np.argsort(counts, kind="stable")[(counts < 2).sum() :]
    tables = []
    for user in np.quantile(np.arange(len(regulars)), [0.25, 0.5, 0.9]).astype(int):
        found = recommender.for_user(recommender.users[regulars[user]], _SHOWN)
        tables.append(_listing(found, f"A user with {counts[regulars[user]]:,} ratings"))
    return tables


def _similar(recommender: Recommender) -> list[Table | str]:
    found: list[Table | str] = []
    for item, title in recommender.items.nlargest(2, "ratings")["title"].items():
        try:
            found.append(_listing(recommender.similar(item, _SHOWN), f"Like {title[:120] or item}"))
        except InputError as error:
            found.append(str(error))
    return found


def _facts(ratings: Ratings) -> Table:
    per_user, per_item = ratings.per_user[1:], ratings.per_item[1:]
    most_rated = np.sort(per_item)[::-1][: max(1, len(per_item) // 10)]
    facts = {
        "Mean rating": f"{ratings.scored.value.mean():.2f}",
        "Ratings of the median user": f"{np.median(per_user):,g}",
        "Ratings of the median item": f"{np.median(per_item):,g}",
        "Users with one rating": f"{(per_user == 1).mean():.0%}",
        "Items with no rating": f"{(per_item == 0).mean():.0%}",
        "Ratings that go to a tenth of the items": f"{most_rated.sum() / len(ratings):.0%}",
    }
    return Table([], list(facts.items()))
