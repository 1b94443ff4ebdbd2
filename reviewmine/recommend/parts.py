"""The single models, fitted to one set of ratings, and what each of them says of an item."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reviewmine.recommend.arrays import Array, Sparse, scaled, top
from reviewmine.recommend.models.baselines import Biases, trend
from reviewmine.recommend.models.content import Content
from reviewmine.recommend.models.factors import Factors
from reviewmine.recommend.models.keywords import Keywords
from reviewmine.recommend.models.neural import Neural
from reviewmine.recommend.models.ridge import Ridge
from reviewmine.recommend.ratings import Ratings
from reviewmine.recommend.settings import BASELINES

_BLOCK_CELLS = 3_000_000
_HALF_LIFE = 0.2
_CONTENT_WEIGHTS = {"words": 1.0, "meaning": 0.5, "author": 1.0, "category": 0.3}


@dataclass(frozen=True, eq=False)
class Parts:
    """A model is None if it was not asked for, or the table lacks what it needs."""

    ratings: Ratings
    biases: Biases
    together: Sparse
    content: Content | None = None
    keywords: Keywords | None = None
    neural: Neural | None = None
    graph: Sparse | None = None
    implicit: Factors | None = None
    ridge: Ridge | None = None
    # These serve the blend alone.
    baskets: Sparse | None = None
    eras: Factors | None = None
    agreement: Sparse | None = None
    tastes: Factors | None = None
    left_out: Sparse | None = None
    """Ratings that nothing was fitted to, but whose items are not to be suggested either."""

    @property
    def names(self) -> list[str]:
        """The models that can rank items."""
        fitted = ("keywords", "content", "neural", "graph", "implicit", "ridge")
        return [*BASELINES, *(name for name in fitted if getattr(self, name) is not None)]

    @property
    def block(self) -> int:
        """How many users to score at once, so that memory does not grow with the catalogue."""
        return int(np.clip(_BLOCK_CELLS // max(self.ratings.items, self.ratings.users), 1, 500))

    @cached_property
    def residuals(self) -> Array:
        return self.biases.residuals(self.ratings).astype(np.float32)

    @cached_property
    def trending(self) -> Array:
        return trend(self.ratings, _HALF_LIFE)

    @cached_property
    def idleness(self) -> Array:
        """The share of all ratings that came after each user's last."""
        return self.ratings.later[self.ratings.ends - 1]

    @cached_property
    def standing(self) -> Array:
        return (self.ratings.per_item.astype(np.float32) + 0.3) ** 0.7

    @cached_property
    def is_offered(self) -> Array:
        """Whether anything is known of each item."""
        is_rated = self.ratings.per_item > 0
        return is_rated | self.content.is_described if self.content else is_rated

    @cached_property
    def floor(self) -> Array:
        nudges = 1e-9 * self.trending / max(self.trending.max(), 1e-9)
        return np.where(self.is_offered, nudges, -np.inf).astype(np.float32)

    @cached_property
    def scored_residuals(self) -> Array:
        return self.residuals[np.isfinite(self.ratings.value)]

    @cached_property
    def by_item(self) -> Ratings:
        """The residuals, with users and items in each other's places."""
        rows = self.ratings.scored
        order = np.lexsort((rows.day, rows.item))
        item, user, left = rows.item[order], rows.user[order], self.scored_residuals[order]
        return Ratings(item, user, left, rows.day[order], rows.items, rows.users, 0, 1)

    @cached_property
    def kin_biases(self) -> list[Array]:
        """How all that shares an item's author, category, title or words is rated."""
        rows = self.ratings.scored
        left = self.scored_residuals + self.biases.item[rows.item]
        sums = np.bincount(rows.item, left, rows.items)
        views = self.content.views.values() if self.content else ()
        return [m @ (back @ sums / (back @ rows.per_item + 10)) for m, back in views]

    @cached_property
    def liked(self) -> Sparse:
        return self.ratings.matrix(self.ratings.is_liked)

    @cached_property
    def leanings(self) -> Sparse:
        """Each user's items, weighted from -0.5 for the worst rating to 1 for the best."""
        return self._per_user(1.5 * self.ratings.liking - 0.5)

    @cached_property
    def surprises(self) -> Sparse:
        """Each user's items, weighted by how much better than expected they were rated."""
        return self._per_user(self.residuals / (self.ratings.best - self.ratings.worst))

    @cached_property
    def latest(self) -> Sparse:
        """Each user's items, the latest weighted most."""
        return self._per_user(self.ratings.recency)

    def _per_user(self, weights: Array) -> Sparse:
        return scaled(self.ratings.matrix(weights), np.maximum(self.ratings.per_user, 1) ** -0.5)


class Block:
    """Every item's scores for a few users. Each model's are worked out once, when asked for."""

    def __init__(self, parts: Parts, users: Array) -> None:
        self.parts, self.users = parts, users
        self._known: dict[str, Array] = {}

    def __getitem__(self, name: str) -> Array:
        if name not in self._known:
            shape = len(self.users), self.parts.ratings.items
            self._known[name] = np.broadcast_to(self._scores(name), shape)
        return self._known[name]

    @cached_property
    def barred(self) -> Array:
        """Minus infinity for what a user has rated and for unknown items.

        The rest have next to nothing, in order of popularity, which breaks ties at 0.
        """
        barred = np.tile(self.parts.floor, (len(self), 1))
        for rated in (self.parts.ratings.seen, self.parts.left_out):
            if rated is not None:
                barred[rated[self.users].nonzero()] = -np.inf
        return barred

    @cached_property
    def views(self) -> dict[str, Array]:
        """Likeness to the user's items in each view of their content."""
        content = self.parts.content
        return content.likeness(self.parts.leanings[self.users]) if content else {}

    def __len__(self) -> int:
        return len(self.users)

    def best(self, scores: Array, count: int) -> tuple[Array, Array]:
        """Return each user's best items that may be suggested, and their scores.

        Where too few items are left, the last scores are minus infinity.
        """
        scores = scores + self.barred
        items = top(scores, count)
        return items, np.take_along_axis(scores, items, axis=1)

    def ranked(self, name: str, count: int) -> tuple[Array, Array]:
        """Return a single model's best items, and their scores."""
        is_personal = name not in ("popular", "biases")
        return self.best(self.or_trending(self[name]) if is_personal else self[name], count)

    def or_trending(self, scores: Array) -> Array:
        """Put popularity in the place of the scores of each user who has no ratings."""
        is_new = self.parts.ratings.per_user[self.users] == 0
        return np.where(is_new[:, None], self.parts.trending, scores) if is_new.any() else scores

    def _scores(self, name: str) -> Array:
        parts, users = self.parts, self.users
        match name:
            case "popular":
                return parts.ratings.per_item.astype(np.float32)
            case "trending":
                return parts.trending
            case "biases":
                return parts.biases.item * np.sign(
                    parts.ratings.best - parts.ratings.worst, dtype="f"
                )
            case "keywords" if parts.keywords:
                return (parts.keywords.neighbours(users) @ parts.liked).toarray()
            case "content":
                weights = _CONTENT_WEIGHTS.items()
                weighted = (weight * self.views[v] for v, weight in weights if v in self.views)
                return sum(weighted, np.zeros(1, np.float32))
            case "kindred":
                return self["content"].clip(0) ** 2 * parts.standing
            case "neural" | "implicit" | "eras":
                return getattr(parts, name).scores(users)
            case "graph" | "baskets":
                return (parts.ratings.seen[users] @ getattr(parts, name)).toarray()
            case "liked":
                return (parts.leanings[users] @ parts.graph).toarray()
            case "agreement":
                return (parts.surprises[users] @ parts.agreement).toarray()
            case "latest":
                return (parts.latest[users] @ parts.graph).toarray()
            case "ridge" if parts.ridge:
                return parts.ridge.scores(parts.ratings, users)
        return self.views[name]
