"""Every model's figures on the held-out ratings."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reviewmine.recommend.arrays import Array, slices
from reviewmine.recommend.blend.predicting import PREDICTORS
from reviewmine.recommend.measuring import TOP, hits, rmse, some_users
from reviewmine.recommend.model import Model
from reviewmine.recommend.parts import Block
from reviewmine.recommend.ratings import Ratings

_MOST_CELLS = 1_000_000_000  # Users times items.
_MOST_USERS = 20_000
_MOST_ROWS = 100_000


@dataclass(frozen=True)
class Evaluation:
    split: str
    first_day: str
    """Of the held-out rows, in a split by time."""
    rows: int
    rated_rows: int
    """The rows that RMSE was measured on."""
    users: int
    ranked_users: int
    """The users that the other figures were measured on."""
    new_users: int
    """Those of them who had no other ratings."""
    figures: dict[str, dict[str, float | None]]
    """By model: `recall`, `ndcg`, `coverage`, `rmse`, and `gain` in recall over the popular items.

    `margin` is half the 95% interval of that gain.
    """


def evaluate(
    model: Model, held: Ratings, split: str, seed: int, advance: Callable[[int, int], None]
) -> Evaluation:
    """Rank the whole catalogue for the held-out users, and predict the held-out ratings."""
    parts = model.parts
    users = some_users(held, min(_MOST_USERS, _MOST_CELLS // held.items), seed)
    found: dict[str, list[Array]] = {name: [] for name in model.names}
    for some in slices(len(users), parts.block):
        block = Block(parts, users[some])
        for name, rows in found.items():
            ranked = model.rank(name, block, TOP)
            rows.append(np.where(np.isfinite(ranked.scores), ranked.items, 0))
        advance(some.start + len(block), len(users))
    rated = held.scored
    rated = rated.take(np.random.default_rng(seed).permutation(len(rated)) < _MOST_ROWS)
    baseline = hits(held, users, np.vstack(found["popular"])).recall
    figures = {}
    for name, rows in found.items():
        items = np.vstack(rows)
        judged = hits(held, users, items)
        gains = judged.recall - baseline
        predicts = name in PREDICTORS and len(rated)
        figures[name] = {
            "recall": float(judged.recall.mean()),
            "ndcg": float(judged.ndcg.mean()),
            "coverage": len(np.unique(items[items > 0])) / (held.items - 1),
            "rmse": rmse(model.predict(name, rated.user, rated.item), rated) if predicts else None,
            "gain": float(gains.mean()),
            "margin": float(1.96 * gains.std() / np.sqrt(len(users))),
        }
    return Evaluation(
        split,
        str(np.datetime64(int(held.day.min()), "D")) if split == "time" else "",
        len(held),
        len(rated),
        int(np.count_nonzero(held.per_user)),
        len(users),
        int((parts.ratings.per_user[users] == 0).sum()),
        figures,
    )
