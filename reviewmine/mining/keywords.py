"""KeyBERT picks each group's keywords, by meaning, from its best phrases by c-TF-IDF."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sklearn.feature_extraction.text import CountVectorizer

from reviewmine.encoders import Vectors
from reviewmine.mining.stages import blaming, named_class
from reviewmine.settings import Settings

with warnings.catch_warnings():
    from keybert import KeyBERT
    from keybert.backend import BaseEmbedder

Embed = Callable[[list[str]], Vectors]

_DEFAULTS = {"top_n": 8, "use_mmr": True, "diversity": 0.3}


class _Backend(BaseEmbedder):
    """Lets KeyBERT embed its seed keywords with our encoder."""

    def __init__(self, embed: Embed) -> None:
        super().__init__()
        self._embed = embed

    def embed(self, documents: Sequence[str], verbose: bool = False) -> Vectors:
        return self._embed(list(documents))


def pick_keywords(
    candidates: Sequence[Sequence[str]],
    centres: Vectors,
    embed: Embed,
    settings: Settings,
) -> list[list[str]]:
    """Return keywords for each group, given its candidate phrases and its centre."""
    phrases = sorted({phrase for group in candidates for phrase in group})
    if not phrases:
        return [[] for _ in candidates]
    model, parameters = _picker(settings, embed)
    vectors = embed(phrases)
    with blaming(settings, "keybert"):
        picked = model.extract_keywords(
            ["\n".join(group) for group in candidates],
            vectorizer=CountVectorizer(analyzer=str.splitlines),
            doc_embeddings=centres,
            word_embeddings=vectors,
            **parameters,
        )
    groups = [picked] if len(candidates) == 1 else picked
    return [[phrase for phrase, _ in group] for group in groups]


def _picker(settings: Settings, embed: Embed) -> tuple[Any, dict[str, Any]]:
    """Return KeyBERT or its substitute, and the parameters of its `extract_keywords`."""
    given = {} if settings.keybert is None else settings.keybert
    if not isinstance(given, Mapping):
        return given, _DEFAULTS
    parameters = _DEFAULTS | {"use_mmr": not given.get("use_maxsum")} | dict(given)
    kind = named_class("keybert", parameters.pop("class")) if "class" in given else KeyBERT
    with blaming(settings, "keybert"):
        return kind(_Backend(embed)), parameters
