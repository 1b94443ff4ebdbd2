"""How alike items are, by who rates them and by their details."""

import numpy as np

from reviewmine.recommend.arrays import Array
from reviewmine.recommend.parts import Parts

_WEIGHTS = {"graph": 1.0, "neural": 0.3, "content": 0.7}
_FEW = 5  # Ratings. Likeness by raters is shrunk as if each item had so many more.


def ways(parts: Parts) -> list[str]:
    """Return the models that can compare items."""
    return ["blend", "graph", *(name for name in ("neural", "content") if getattr(parts, name))]


def likeness(parts: Parts, name: str, item: int) -> Array:
    """Return every item's likeness to one, up to 1. It is 0 where the model knows of none."""
    ratings, content = parts.ratings, parts.content
    sure = ratings.per_item / (ratings.per_item + _FEW)
    if name == "graph":
        shared = (ratings.raters[[item]] @ ratings.seen).toarray()[0]
        return shared / np.sqrt((ratings.per_item + _FEW) * (ratings.per_item[item] + _FEW))
    if name == "neural" and parts.neural:
        return parts.neural.directions @ parts.neural.directions[item] * sure * sure[item]
    if name == "content" and content:
        meaning = content.meaning.vectors[item] if content.meaning else None
        return content.like(content.words[[item]], meaning)
    found = {way: likeness(parts, way, item) for way in ways(parts)[1:]}
    total = sum(_WEIGHTS[way] for way, scores in found.items() if scores.any()) or 1
    return np.sum([_WEIGHTS[way] * scores for way, scores in found.items()], axis=0) / total
