"""Why an item is suggested. Each reason is a fact of the ratings or of the items' details."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from reviewmine.mining.words import word_list
from reviewmine.recommend.arrays import Array, Sparse, cells, row_dots, slices
from reviewmine.recommend.catalogue import Catalogue
from reviewmine.recommend.parts import Parts
from reviewmine.reviews.wording import counted, listed

NEW_USER = "Popular, since this user has no ratings"
_HISTORY = 200
_AT_ONCE = 2_500
_LEAST_LIKENESS = 0.15
_DISLIKED = 1 / 3
_LEAST_PULL = 0.05
_OWN_GROUND = {"content": "content", "keywords": "keywords"} | dict.fromkeys(
    ("neural", "graph", "implicit", "ridge"), "raters"
)


class Reasons:
    def __init__(self, parts: Parts, catalogue: Catalogue) -> None:
        self._parts, self._catalogue = parts, catalogue

    def for_users(
        self, model: str, users: Array, items: Array, pulls: dict[str, Array] | None
    ) -> Array:
        """Word each suggestion's strongest ground for which there is something to show.

        `pulls` says how much each ground did in a blend. A single model has only its own.
        """
        if pulls is None:
            pulls = {_OWN_GROUND.get(model, "popular"): np.ones(len(users))}
        tellers: dict[str, Callable[[Array, Array], list[str]]] = {
            "raters": self._raters,
            "content": self._content,
            "keywords": self._writers,
            "popular": lambda _, items: self._standing[items].tolist(),
        }
        reasons = np.full(len(users), "", object)
        is_new = self._parts.ratings.per_user[users] == 0
        reasons[is_new] = f"{NEW_USER}. " + self._standing[items[is_new]]
        strengths = np.stack(list(pulls.values()), axis=1)
        for turn in np.argsort(-strengths, axis=1).T:
            for number, ground in enumerate(pulls):
                is_due = (turn == number) & (strengths[:, number] > _LEAST_PULL) & (reasons == "")
                due = np.flatnonzero(is_due)
                for rows in (due[some] for some in slices(len(due), _AT_ONCE)):
                    reasons[rows] = tellers[ground](users[rows], items[rows])
        return np.where(reasons == "", self._standing[items], reasons)

    def for_item(self, item: int, others: Array) -> list[str]:
        """Say what each of the others has in common with an item."""
        raters, own = self._parts.ratings.raters, np.full(len(others), item)
        shared = (raters[others] @ raters[[item]].T).toarray()[:, 0].astype(int).tolist()
        facts = zip(self._in_common(own, others), shared, strict=True)
        said = [
            ". ".join(filter(None, [alike, f"{_people(count)} rated both" if count else ""]))
            for alike, count in facts
        ]
        return [text or "Faintly alike, with no rater in common" for text in said]

    def for_description(self, words: Sparse, others: Array) -> list[str]:
        assert self._parts.content
        return self._shared_words(self._parts.content.words[others] * words)

    @cached_property
    def _standing(self) -> Array:
        """How many people rated each item, and how."""
        ratings, rated = self._parts.ratings, self._parts.ratings.scored
        means = np.bincount(rated.item, rated.value, rated.items) / rated.per_item.clip(1)
        rows = zip(ratings.per_item.tolist(), rated.per_item.tolist(), means.tolist(), strict=True)
        return np.array(
            [
                f"{counted(scored, 'rating')}, {mean:.1f} on average"
                if scored
                else (f"Chosen by {_people(count)}" if count else "New, with no ratings yet")
                for count, scored, mean in rows
            ],
            object,
        )

    def _anchors(
        self, users: Array, items: Array, tie: Callable[[Array, Array], Array]
    ) -> tuple[Array, Array]:
        """Return the user's own rating that is most tied to each item, and how strongly.

        An item that the user disliked is no reason for another.
        """
        ratings = self._parts.ratings
        owners, rows = ratings.history(users, _HISTORY)
        ties = tie(ratings.item[rows], items[owners])
        ties = ties * (ratings.liking[rows] > _DISLIKED)
        order = np.lexsort((ties * ratings.liking[rows], owners))
        strongest = order[np.bincount(owners).cumsum() - 1]
        return rows[strongest], ties[strongest]

    def _raters(self, users: Array, items: Array) -> list[str]:
        parts, ratings = self._parts, self._parts.ratings

        def tie(own: Array, other: Array) -> Array:
            shared = np.maximum(
                cells(parts.together, own, other), cells(parts.together, other, own)
            )
            faint = 0 if parts.graph is None else 1e-3 * cells(parts.graph, own, other)
            return shared / np.sqrt(ratings.per_item[own] + 10) + faint

        rows, ties = self._anchors(users, items, tie)
        counts = np.where(ties > 0, _shared_raters(parts, ratings.item[rows], items), 0)
        return [
            f"{_people(count)} rated both this and {own}" if count else ""
            for count, own in zip(counts.tolist(), self._own(rows), strict=True)
        ]

    def _content(self, users: Array, items: Array) -> list[str]:
        content, ratings = self._parts.content, self._parts.ratings
        assert content
        rows, ties = self._anchors(users, items, content.between)
        common = self._in_common(ratings.item[rows], items)
        is_telling = ties > _LEAST_LIKENESS
        return [
            f"Like {own}. {alike}".removesuffix(". ") if tells else ""
            for own, alike, tells in zip(self._own(rows), common, is_telling, strict=True)
        ]

    def _writers(self, users: Array, items: Array) -> list[str]:
        keywords = self._parts.keywords
        assert keywords
        distinct, owners = np.unique(users, return_inverse=True)
        fans = keywords.neighbours(distinct)[owners] * self._fans[items]
        shared = _weightiest(
            (fans @ keywords.weights) * keywords.weights[users], keywords.vocabulary
        )
        return [
            f"Rated highly by {_people(count)} with reviews like yours"
            + (f", which mention {words}" if words else "")
            if count
            else ""
            for count, words in zip(fans.count_nonzero(axis=1).tolist(), shared, strict=True)
        ]

    @cached_property
    def _fans(self) -> Sparse:
        return self._parts.liked.T.tocsr()

    def _own(self, rows: Array) -> list[str]:
        ratings = self._parts.ratings
        names, values = self._catalogue.names[ratings.item[rows]], ratings.value[rows].tolist()
        return [
            f"{name}, which you {'had' if value != value else f'rated {value:g}'}"
            for name, value in zip(names, values, strict=True)
        ]

    def _in_common(self, items: Array, others: Array) -> list[str]:
        content, table = self._parts.content, self._catalogue.table
        if not content:
            return [""] * len(items)
        said = np.array(self._shared_words(content.words[items] * content.words[others]), object)
        is_alike = content.between(items, others) > _LEAST_LIKENESS
        said[~is_alike] = ""
        for view, phrase in (("category", "Also in"), ("author", "Also by")):
            matrix, names = getattr(content, view), table[view].array
            is_same = row_dots(matrix[items], matrix[others]) > (0.99 if view == "category" else 0)
            rows = np.flatnonzero(is_same & ((said == "") | (view == "author")))
            for row, own, other in zip(rows, names[items[rows]], names[others[rows]], strict=True):
                said[row] = f"{phrase} {_shared_name(own, other)}"
        return said.tolist()

    def _shared_words(self, products: Sparse) -> list[str]:
        assert self._parts.content
        shared = _weightiest(products, self._parts.content.vocabulary)
        return [f"Both mention {words}" if words else "Described alike" for words in shared]


def _people(count: int) -> str:
    return "1 person" if count == 1 else f"{count:,} people"


def _shared_name(own: str, other: str) -> str:
    names = other.split("\n")
    return next((name for name in names if name in own.split("\n")), names[0])


def _shared_raters(parts: Parts, items: Array, others: Array) -> Array:
    """Count the people who rated both of each pair, going through the raters of the rarer."""
    ratings = parts.ratings
    is_rarer = ratings.per_item[items] < ratings.per_item[others]
    rarer, commoner = np.where(is_rarer, items, others), np.where(is_rarer, others, items)
    pairs, back = np.unique(rarer.astype(np.int64) * ratings.items + commoner, return_inverse=True)
    raters = ratings.raters[pairs // ratings.items].tocoo()
    both = cells(ratings.seen, raters.col, (pairs % ratings.items)[raters.row])
    return np.bincount(raters.row, both, len(pairs)).astype(int)[back]


def _weightiest(weights: Sparse, words: list[str]) -> list[str]:
    """List the three words with the most weight in each row."""
    stop_words = word_list("stop-en")
    weights.data *= np.array([words[c] not in stop_words for c in weights.indices.tolist()], bool)
    weights.eliminate_zeros()
    rows = weights.tocoo().row
    columns = weights.indices[np.lexsort((-weights.data, rows))].tolist()
    ends = zip(weights.indptr[:-1].tolist(), weights.indptr[1:].tolist(), strict=True)
    return [listed(words[c] for c in columns[start : min(start + 3, end)]) for start, end in ends]
