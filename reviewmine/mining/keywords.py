"""KeyBERT picks each group's keywords, by meaning, from its best phrases by c-TF-IDF."""

import warnings
from collections.abc import Callable, Mapping, Sequence

from sklearn.feature_extraction.text import CountVectorizer

from reviewmine.encoders import Vectors
from reviewmine.mining.stages import blaming
from reviewmine.mining.words import stems
from reviewmine.settings import Settings

with warnings.catch_warnings():
    from keybert import KeyBERT
    from keybert.backend import BaseEmbedder

_DEFAULTS = {"top_n": 8, "use_mmr": True, "diversity": 0.3}


def pick_keywords(
    candidates: Sequence[Sequence[str]],
    centres: Vectors,
    embed: Callable[[list[str]], Vectors],
    settings: Settings,
) -> list[list[str]]:
    """Return keywords for each group, given its candidate phrases and its centre."""
    distinct = [list({stems(p): p for p in reversed(phrases)}.values()) for phrases in candidates]
    phrases = sorted({phrase for group in distinct for phrase in group})
    if not phrases:
        return [[] for _ in candidates]
    given = settings.keybert or {}
    model = KeyBERT(BaseEmbedder()) if isinstance(given, Mapping) else given
    vectors = embed(phrases)
    with blaming(settings, "keybert"):
        picked = model.extract_keywords(
            ["\n".join(group) for group in distinct],
            vectorizer=CountVectorizer(analyzer=str.splitlines),
            doc_embeddings=centres,
            word_embeddings=vectors,
            **(_DEFAULTS | dict(given) if isinstance(given, Mapping) else _DEFAULTS),
        )
    groups = [picked] if len(candidates) == 1 else picked
    return [[phrase for phrase, _ in group] for group in groups]
