"""Sentences that stand for a topic: typical of it, plainly on their side, and all different."""

import re

import numpy as np
import pandas as pd

from reviewmine.encoders import Vectors, unit

_ALIKE = 0.8  # The cosine above which a second quote would repeat the first.
_DANGLING = (
    r"(?i:\W|(?:and|but|so|or|yet|plus|also|then|however|though|although|except|which"
    r"|because|if|when|aber|und|oder|doch|mais|et|pero|y)\b)"
)
_UNFINISHED = r"(?i:[,;:?…]|\.\.\.|\b(?:and|but|or|the|und))$"


class Quoter:
    """Picks quotes from sentences, which have a `stars` column and a row each in `subjects`."""

    def __init__(self, sentences: pd.DataFrame, subjects: Vectors, rows: np.ndarray) -> None:
        """Sentence `i` has the vector `subjects[rows[i]]`."""
        text = sentences["text"]
        length = text.str.len()
        readable = np.minimum(length / 40, 1) - np.maximum(length - 90, 0) / 200
        fragment = text.str.match(_DANGLING) | text.str.contains(_UNFINISHED)
        self._quality = (0.35 * readable - 0.3 * fragment).to_numpy()
        self._polarity = sentences["polarity"].to_numpy()
        self._stars = sentences["stars"].fillna(3).to_numpy()
        self._texts, self._reviews = text.tolist(), sentences["review_id"].tolist()
        self._subjects, self._rows = subjects, rows

    def pick(self, among: np.ndarray, count: int, sign: int = 0, keywords: str = "") -> list[int]:
        """Return up to `count` positions of `among`; `sign` is 1 for praise, -1 for complaints."""
        subjects = self._subjects[self._rows[among]]
        score = subjects @ unit(subjects.sum(axis=0)) + self._quality[among]
        score += 0.45 * sign * self._polarity[among]
        score -= 0.25 * (sign * (self._stars[among] - 3) < 0)
        if keywords:
            named = re.compile("|".join(map(re.escape, keywords.split(", ")[:4])), re.I)
            score += [0.15 if named.search(self._texts[i]) else 0 for i in among]
        picked: list[int] = []
        for i in sorted(range(len(among)), key=lambda i: (-score[i], self._texts[among[i]])):
            seen = {self._reviews[among[j]] for j in picked}
            if self._reviews[among[i]] not in seen and all(subjects[picked] @ subjects[i] < _ALIKE):
                picked.append(i)
            if len(picked) == count:
                break
        return among[picked].tolist()
