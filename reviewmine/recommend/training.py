"""The `recommend train` job."""

from dataclasses import replace
from importlib.util import find_spec
from os import PathLike
from typing import Any

import numpy as np

from reviewmine.encoders.hub import full_name
from reviewmine.errors import InputError, SettingsError
from reviewmine.inputs import source_paths
from reviewmine.progress import Progress
from reviewmine.recommend.encoding import default_encoder, encode
from reviewmine.recommend.fitting import Plan
from reviewmine.recommend.learning import learn
from reviewmine.recommend.models import ridge
from reviewmine.recommend.models.content import Content, descriptions, fit_content
from reviewmine.recommend.reading.table import Data, read_data
from reviewmine.recommend.recommender import Recommender, model_folder
from reviewmine.recommend.settings import MODELS, RecommendSettings


def train(
    source: Any,
    out: str | PathLike[str] | None = None,
    *,
    items: Any = None,
    config: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Recommender:
    """Measure a recommender on a fifth of the ratings, fit it to all, and save it in `out`.

    `source` and `items` are each a path, a list of paths or a data frame. `settings` are those of
    `RecommendSettings`, and override the TOML file `config`.
    """
    resolved, progress = RecommendSettings.resolve(config, **settings), progress or Progress()
    if not find_spec("implicit"):
        raise SettingsError(
            "Training a recommender needs more packages. In your clone of reviewmine, run: "
            "pip install '.[recommend]'"
        )
    if out is not None:
        given = (each for each in (source, items, config) if each is not None)
        model_folder(out).check_usable(path for each in given for path in source_paths(each))
    with progress.stage("Reading"):
        data = read_data(source, items, resolved)
    for note in data.notes:
        progress.note(note)
    split, models = _split(data, resolved), _models(data, resolved.model)
    content, encoder = _content(data, resolved, progress)
    plan = Plan(models, content, data.keywords, data.ratings.is_dated, resolved.seed)
    model, evaluation, tuning = learn(data.ratings, plan, split, progress)
    model = replace(model, parts=replace(model.parts, left_out=data.left_out))
    about = {
        "model": resolved.model,
        "encoder": encoder if isinstance(encoder, str) else None,
        "seed": resolved.seed,
        "tuning": {name: list(values) for name, values in tuning.items()},
        "columns": data.columns,
        "notes": data.notes,
    }
    recommender = Recommender(model, data.users, data.items, evaluation, about, progress, encoder)
    if out is not None:
        with progress.stage("Saving"):
            recommender.save(out)
    return recommender


def _split(data: Data, settings: RecommendSettings) -> str:
    if settings.split == "time" and not data.ratings.is_dated:
        raise SettingsError(
            "--split time needs ratings from more than one day. Name the column of dates with "
            "--date-column, or leave --split out."
        )
    return settings.split or ("time" if data.ratings.is_dated else "random")


def _models(data: Data, name: str) -> frozenset[str]:
    """Return the models to fit. One that was asked for by name must suit the table."""
    ratings, lacks = data.ratings, {}
    if ratings.words is None:
        lacks["keywords"] = "reviews that share some words. Name their column with --text-column"
    if not any(descriptions(data.items)):
        lacks["content"] = "items' titles, authors or categories. Give them with --items"
    if not ridge.is_solvable(ratings):
        lacks["ridge"] = (
            f"at most {ridge.LARGEST_SIDE:,} users or rated items, and there are "
            f"{ratings.users - 1:,} and {np.count_nonzero(ratings.per_item):,}. Use --model graph"
        )
    if name in lacks:
        raise InputError(f"--model {name} needs {lacks[name]}.")
    return frozenset(MODELS.keys() - lacks.keys() if name == "blend" else [name])


def _content(
    data: Data, settings: RecommendSettings, progress: Progress
) -> tuple[Content | None, Any]:
    """Return the model of the items' details, and its encoder if it has one."""
    if not (texts := list(filter(None, descriptions(data.items)))):
        return None, None
    encoder, encoded = settings.encoder, None
    if encoder is None:
        is_used = settings.model in ("blend", "content")
        encoder = default_encoder(texts, progress) if is_used else "none"
    with progress.stage("Comparing the items' details"):
        if encoder != "none":
            encoder = full_name(encoder) if isinstance(encoder, str) else encoder
            encoded = encode(texts, encoder, settings.device, progress)
        return fit_content(data.items, encoded), None if encoded is None else encoder
