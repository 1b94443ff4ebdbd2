"""A recommender's figures in words, for the terminal and for the report."""

from reviewmine.recommend.evaluation import Evaluation
from reviewmine.recommend.settings import BASELINES, MODELS
from reviewmine.reviews.wording import counted

HEADS = ["Model", "Recall@10", "NDCG@10", "Coverage", "RMSE"]
_FORMATS = {"recall": ".3f", "ndcg": ".3f", "coverage": ".1%", "rmse": ".3f"}
_FEW_USERS = 100


def figure(evaluation: Evaluation, model: str, measure: str) -> str:
    value = evaluation.figures[model][measure]
    return "–" if value is None else format(value, _FORMATS[measure])


def rows(evaluation: Evaluation) -> list[list[str]]:
    """Return a row under `HEADS` for each model."""
    names = [name for name in MODELS if name in evaluation.figures]
    return [[name, *(figure(evaluation, name, measure) for measure in _FORMATS)] for name in names]


def method(evaluation: Evaluation) -> str:
    """Say which rows the figures were measured on."""
    held = counted(evaluation.rows, "rating")
    which = f"the latest {held}, from {evaluation.first_day} on"
    said = (
        f"Measured on {which if evaluation.split == 'time' else f'{held} drawn at random'}, "
        f"by {counted(evaluation.users, 'user')}, which nothing had been fitted or tuned on."
    )
    if evaluation.ranked_users < evaluation.users:
        said += f" The whole catalogue was ranked for a random {evaluation.ranked_users:,} of them."
    return f"{said} The model was then fitted again to all ratings."


def caveats(evaluation: Evaluation, model: str) -> list[str]:
    """Say what a reader of the figures should be wary of."""
    figures, found = evaluation.figures[model], []
    gain, margin = figures["gain"] or 0, figures["margin"] or 0
    if model not in BASELINES and gain <= margin:
        found.append(
            "These suggestions are not clearly better than the most rated items: Recall@10 differs "
            f"by {gain:+.3f}, give or take {margin:.3f}. More ratings for each user would help."
        )
    error, of_mean = figures["rmse"], evaluation.figures["popular"]["rmse"]
    if error and of_mean and round(error, 3) > round(of_mean, 3):
        found.append(
            f"Its predicted ratings are worse than the mean rating: RMSE {error:.3f} against "
            f"{of_mean:.3f}. `predict --model popular` gives that mean."
        )
    if evaluation.ranked_users < _FEW_USERS:
        users = counted(evaluation.ranked_users, "user")
        found.append(f"With only {users} to measure on, the figures are rough.")
    if (share := evaluation.new_users / evaluation.ranked_users) >= 0.1:
        found.append(
            f"{share:.0%} of the users measured had no other ratings, and so got popular items."
        )
    return found
