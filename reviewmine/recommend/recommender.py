"""A trained recommender: its suggestions, similar items and predictions, and its folder."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reviewmine.errors import InputError, SettingsError
from reviewmine.inputs import source_paths
from reviewmine.progress import Progress
from reviewmine.recommend import similar
from reviewmine.recommend.arrays import Array, slices, top
from reviewmine.recommend.blend.predicting import PREDICTORS
from reviewmine.recommend.catalogue import Catalogue, numbers
from reviewmine.recommend.encoding import encode
from reviewmine.recommend.evaluation import Evaluation
from reviewmine.recommend.model import Model
from reviewmine.recommend.packing import pack, unpack
from reviewmine.recommend.parts import Block
from reviewmine.recommend.reading.pairs import read_pairs
from reviewmine.recommend.reasons import Reasons
from reviewmine.recommend.settings import MODELS, Query
from reviewmine.reviews.csv_file import check_csv_target, write_csv
from reviewmine.reviews.raw import cell_text
from reviewmine.reviews.wording import counted, listed, quoted
from reviewmine.settings import ReadSettings
from reviewmine.store.model_folder import REPORT, ModelFolder

FORMAT = 1
_MOST_ROWS = 20_000_000
_BLOCK_ROWS = 5_000

Out = str | PathLike[str] | None


def model_folder(path: str | PathLike[str]) -> ModelFolder:
    return ModelFolder(path, "recommend", FORMAT)


def load(
    folder: str | PathLike[str], *, encoder: Any = None, progress: Progress | None = None
) -> Recommender:
    """Return the recommender that `train` saved in a folder.

    An `encoder` that was an object is not saved. Pass it again to compare new items by meaning.
    """
    saved = model_folder(folder)
    with saved.loading() as about:
        model = unpack(Model, saved.path / "arrays.npz")
        users = pd.Index(pd.read_parquet(saved.path / "users.parquet")["user"])
        items = pd.read_parquet(saved.path / "items.parquet")
        evaluation = Evaluation(**about.pop("evaluation"))
        encoder = encoder or about["encoder"]
        return Recommender(model, users, items, evaluation, about, progress, encoder, saved.path)


class Recommender:
    """What `train` and `load` return.

    Each method returns a frame, and writes it to the CSV file `out` if given. `model` chooses
    one of the single models inside a blend.
    """

    def __init__(
        self,
        model: Model,
        users: pd.Index,
        items: pd.DataFrame,
        evaluation: Evaluation,
        about: dict[str, Any],
        progress: Progress | None = None,
        encoder: Any = None,
        folder: Path | None = None,
    ) -> None:
        self._model, self._parts, self._users = model, model.parts, users
        self._catalogue = Catalogue(items, model.parts.ratings.per_item)
        self._progress, self._encoder = progress or Progress(), encoder
        self.evaluation, self.about, self.folder = evaluation, about, folder

    def __repr__(self) -> str:
        sizes = f"{counted(len(self.users), 'user')}, {counted(len(self.items), 'item')}"
        return f"<Recommender {self.about['model']}: {sizes}>"

    @property
    def users(self) -> pd.Index:
        return self._users[1:]

    @property
    def items(self) -> pd.DataFrame:
        """By id: `title`, `author`, `category`, and the number of `ratings`."""
        table = self._catalogue.table.assign(ratings=self._parts.ratings.per_item)
        return table.iloc[1:].rename_axis("item")

    @property
    def results(self) -> pd.DataFrame:
        """Each model's `recall`, `ndcg`, `coverage` and `rmse` on the held-out ratings."""
        figures = pd.DataFrame.from_dict(self.evaluation.figures, "index", float)
        return figures[["recall", "ndcg", "coverage", "rmse"]].rename_axis("model")

    def for_user(
        self, users: Any, k: int = 10, out: Out = None, *, model: str | None = None
    ) -> pd.DataFrame:
        """Suggest `k` unrated items to a user, or to each of a list."""
        query, target = Query(k=k, model=model), self._target(out)
        name = self._chosen(query, self._model.names, "suggest items")
        is_many = isinstance(users, Iterable) and not isinstance(users, str | bytes)
        given = dict.fromkeys(cell_text(user).strip() for user in (users if is_many else [users]))
        if not given:
            raise InputError("Name at least one user.")
        if len(given) * min(query.k, self._parts.ratings.items) > _MOST_ROWS:
            raise SettingsError(f"That is over {_MOST_ROWS:,} suggestions. Give a smaller -k.")
        ids = pd.Series(list(given), dtype="str")
        found = numbers(self._users, ids)
        if len(unknown := ids[found == 0]):
            self._progress.announce(
                f"Unknown user{'s' * (len(unknown) > 1)} {listed(unknown, 5)}: with no ratings "
                "to go by, the suggestions are popular items."
            )
        tables = []
        for some in slices(len(ids), min(self._parts.block, max(1, _BLOCK_ROWS // query.k))):
            tables.append(self._suggestions(name, ids.iloc[some], found[some], query.k))
            self._progress.advance(min(some.stop, len(ids)), len(ids))
        table = pd.concat(tables, ignore_index=True)
        if short := len(ids) - (table["rank"] == query.k).sum():
            self._progress.note(
                f"Fewer than {query.k:,} items are left for {counted(short, 'user')}."
            )
        return _written(table, target)

    def similar(
        self,
        item: Any,
        k: int = 10,
        out: Out = None,
        *,
        model: str | None = None,
        new: bool = False,
    ) -> pd.DataFrame:
        """Find the items most like one, named by id or title or, if it is `new`, described."""
        query, target, text = Query(k=k, model=model), self._target(out), cell_text(item).strip()
        ways = ["content"] if new and self._parts.content else similar.ways(self._parts)
        name = self._chosen(query, ways, "compare these items", ways[0])
        if new:
            words, scores = self._like_description(text)
        else:
            number = self._catalogue.find(text, self._progress.note)
            scores = similar.likeness(self._parts, name, number)
            scores[number] = 0
        best = top((scores + self._parts.floor)[None], query.k)[0]
        best = best[scores[best] > 1e-6]
        if new and not len(best):
            raise InputError(
                f"No item's title, author or category is like {quoted(text)}. "
                "Describe it in other words."
            )
        if not len(best):
            raise InputError(
                f"The model {name} knows of nothing like {quoted(text)}: it shares no rater or "
                "detail with another item. Train with more ratings, or with --items."
            )
        reasons = self._reasons
        said = reasons.for_description(words, best) if new else reasons.for_item(number, best)
        table = self._listing(best, np.arange(len(best)), scores[best], said)
        return _written(table, target)

    def predict(
        self, pairs: Any, out: Out = None, *, model: str | None = None, **settings: Any
    ) -> pd.DataFrame:
        """Predict ratings for a table of users and items, or a list of such tuples.

        `settings` are `user_column`, `item_column`, `encoding` and `collection`.
        """
        query, reading = Query(model=model), ReadSettings.resolve(**settings)
        name = self._chosen(query, self._model.names, "predict ratings")
        is_listed = isinstance(pairs, list) and all(isinstance(pair, tuple) for pair in pairs)
        target = self._target(out, [] if is_listed else source_paths(pairs))
        table = read_pairs(pairs, reading, self.about["columns"], self.users, self.items.index)
        users, items = numbers(self._users, table["user"]), self._catalogue.numbers(table["item"])
        if name not in PREDICTORS:
            self._progress.note(f"The model {name} only ranks, so ratings come from the biases.")
        for noun, found, other in (("user", users, "item"), ("item", items, "user")):
            if len(unknown := table[noun][found == 0]):
                self._progress.announce(
                    f"Unknown {noun} in {counted(len(unknown), 'row')}, such as "
                    f"{quoted(unknown.iloc[0])}: predicted from what is known of the {other}."
                )
        known = np.array(["neither", "user", "item", "both"])[(users > 0) + 2 * (items > 0)]
        predicted = (
            self._model.predict(name, users, items).round(4).clip(*self._parts.ratings.bounds)
        )
        return _written(table.assign(predicted=predicted, known=known), target)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the model and its report.html. A folder with an earlier model is replaced whole."""
        from reviewmine.recommend.page import page

        saved = model_folder(folder)
        parts = replace(self._parts, ratings=replace(self._parts.ratings, words=None))
        with saved.saving() as draft:
            pack(replace(self._model, parts=parts), draft.path / "arrays.npz")
            self._users.to_frame(False, "user").to_parquet(draft.path / "users.parquet")
            self._catalogue.table.to_parquet(draft.path / "items.parquet")
            (draft.path / REPORT).write_text(page(self, parts.ratings).html(), encoding="utf-8")
            draft.about.update(self.about, evaluation=asdict(self.evaluation))
        self.folder = saved.path

    @cached_property
    def _reasons(self) -> Reasons:
        return Reasons(self._parts, self._catalogue)

    def _chosen(self, query: Query, usable: list[str], job: str, default: str = "") -> str:
        name = query.model or default or self.about["model"]
        if name not in usable:
            offered = ", ".join(other for other in MODELS if other in usable)
            raise SettingsError(f"There is no model {name} here that can {job}. Use {offered}.")
        return name

    def _target(self, out: Out, inputs: Iterable[Path] = ()) -> Path | None:
        if out is None:
            return None
        own = model_folder(self.folder).files() if self.folder else []
        check_csv_target(target := Path(out).expanduser(), [*own, *inputs])
        return target

    def _suggestions(self, name: str, ids: pd.Series, users: Array, count: int) -> pd.DataFrame:
        ranked = self._model.rank(name, Block(self._parts, users), count)
        rows, places = cells = np.nonzero(np.isfinite(ranked.scores))
        items = ranked.items[cells]
        pulls = ranked.grounds and {ground: pull[cells] for ground, pull in ranked.grounds.items()}
        reasons = self._reasons.for_users(name, users[rows], items, pulls)
        table = self._listing(items, places, ranked.scores[cells], reasons)
        table.insert(0, "user", ids.array[rows])
        return table

    def _listing(self, items: Array, places: Array, scores: Array, reasons: Any) -> pd.DataFrame:
        table = self._catalogue.table
        return pd.DataFrame(
            {
                "item": table.index.array[items],
                "rank": places + 1,
                "score": scores.astype(float).round(5),
                "title": table["title"].array[items],
                "reason": pd.array(reasons, "str"),
            }
        )

    def _like_description(self, text: str) -> tuple[Any, Array]:
        content, encoder = self._parts.content, self._encoder
        if not content:
            raise InputError("This model knows no items' details. Train it again with --items.")
        words, meaning = content.words_in(text), None
        if content.meaning and not encoder:
            self._progress.note("The encoder was not saved, so only words are compared.")
        elif content.meaning and text:
            meaning = content.meaning.place(encode([text], encoder, None, self._progress)[0])
        return words, content.like(words, meaning)


def _written(table: pd.DataFrame, target: Path | None) -> pd.DataFrame:
    if target:
        write_csv(table, target)
    return table
