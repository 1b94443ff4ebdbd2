"""The page that comes with a trained model."""

from pathlib import Path

from scipy.stats import binomtest

from reviewmine.charts import Chart
from reviewmine.ratings import wording
from reviewmine.ratings.evaluation import Evaluation
from reviewmine.ratings.figures import charts
from reviewmine.ratings.models.recipes import RECIPES
from reviewmine.report.document import Document, Headline, Section, Table
from reviewmine.store.model_folder import REPORT

_HEADLINES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "roc_area": "Macro ROC area",
    "mean_absolute_error": "Mean absolute error",
}


def write_report(found: Evaluation, folder: Path) -> None:
    """Write `report.html`, and each chart under `figures/`."""
    drawn = charts(found)
    (folder / REPORT).write_text(_document(found, drawn).html(), encoding="utf-8")
    for name, chart in drawn.items():
        for suffix in ("svg", "png"):
            chart.save(folder / "figures" / f"{name}.{suffix}")


def _document(found: Evaluation, drawn: dict[str, Chart]) -> Document:
    about, model, baseline = found.about(), found.model.overall, found.baseline.overall
    low, high = binomtest(int(found.model.confusion.trace()), len(found.test)).proportion_ci()
    words = [
        (name.replace(" ", "\N{NO-BREAK SPACE}"), ", ".join(own) or "None stands out.")
        for name, own in zip(found.names, found.telling, strict=True)
    ]
    return Document(
        "Predicting ratings from text",
        f"The model is {found.choice.name}: {RECIPES[found.choice.name].about}. It gets "
        f"{model['accuracy']:.1%} of the test reviews right (95% interval: {low:.1%} to "
        f"{high:.1%}). Always naming the commonest class gets {baseline['accuracy']:.1%}.",
        [
            Section(
                "Scores",
                [wording.overall_table(about), wording.class_table(about)],
                "on reviews that no step was fitted or tuned on",
            ),
            Section("Errors", [drawn["confusion"], drawn["curves"], drawn["calibration"]]),
            Section("Learning", [drawn["learning"], wording.leaderboard_table(about)]),
            Section(
                "Telling words",
                [Table(("Class", "Words"), words, prose=[1])],
                "those most surely commoner in a class's training reviews than in the rest",
            ),
            Section("Method", [_method(found), Table((), _settings(found), prose=[1])]),
        ],
        {
            "training reviews": f"{len(found.training):,}",
            "test reviews": f"{len(found.test):,}",
            "classes": str(len(found.names)),
        },
        [
            Headline(
                name,
                wording.figure(m, model[m]),
                f"commonest class: {wording.figure(m, baseline[m])}",
            )
            for m, name in _HEADLINES.items()
        ],
        found.caveats,
    )


def _method(found: Evaluation) -> str:
    is_network = RECIPES[found.choice.name].is_network
    return (
        "The test reviews were set aside first, and copies of a text were kept on one side of "
        "every split. The rest served to choose the model, to fit it and to calibrate it. "
        + ("" if is_network else "After the test, the model was fitted again to all reviews. ")
        + (
            "The predicted class is the likeliest one."
            if found.settings.metric == "accuracy"
            else "The predicted class leans toward rare classes, as far as that raises macro F1."
        )
    )


def _settings(found: Evaluation) -> list[tuple[str, str]]:
    settings, about = found.settings, found.about()
    rows = {
        "Task": settings.task,
        "Reads": ", ".join(["title", "text", *about["features"]]),
        "Encoder": found.encoder,
        "Reviews embedded": about["reviews"]["embedded"] and f"{about['reviews']['embedded']:,}",
        "Imbalance": settings.imbalance,
        "Words reduced to": settings.normalise != "none" and settings.normalise,
        "Seed": str(settings.seed),
    }
    return [(name, str(value)) for name, value in rows.items() if value]
