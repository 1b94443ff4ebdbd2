"""BERTopic on our vectors: UMAP, HDBSCAN and c-TF-IDF."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from reviewmine.encoders import Vectors
from reviewmine.mining.lens import neighbours
from reviewmine.mining.stages import blaming, build
from reviewmine.mining.topic_model import Rows
from reviewmine.mining.words import Vocabulary, stems
from reviewmine.settings import Settings

with warnings.catch_warnings():  # Importing BERTopic silences warnings for the whole process.
    from bertopic import BERTopic
    from bertopic.vectorizers import ClassTfidfTransformer
    from hdbscan import HDBSCAN
    from umap import UMAP, layouts

# numba caches UMAP's other kernels on disk, but would compile this one anew in each process.
with suppress(AttributeError):
    layouts._nb_optimize_layout_euclidean_single_epoch.enable_caching()

_CANDIDATES = 16
_QUICK = {
    "init": "pca",
    "compatibility_layout": True,
}  # The newer layout takes a minute to compile.


class PhraseCounter(CountVectorizer):
    """Counts the phrases of a `Vocabulary`, which never reach across a stop word or a mark."""

    content: Vocabulary

    def build_analyzer(self) -> Callable[[str], list[str]]:
        shortest, longest = self.ngram_range
        ignored = self.get_stop_words() or frozenset()
        return lambda text: [
            phrase
            for phrase in self.content.phrases(text, longest)
            if len(words := phrase.split()) >= shortest and ignored.isdisjoint(words)
        ]


class _Model(BERTopic):
    def _save_representative_docs(self, documents: Any) -> None:
        """Skip a slow step whose result is not used: quotes are picked from the final topics."""


class Clustering:
    """One BERTopic model over distinct sentences. Making it checks the stages' settings."""

    def __init__(self, texts: Sequence[str], vocabulary: Vocabulary, settings: Settings) -> None:
        count = len(texts)
        smallest = int(np.clip(round(count**0.5 / 7), 3, 20))
        self._settings = settings
        # BERTopic joins a topic's sentences into one text; the mark keeps phrases within each.
        self._documents = [f"{text} ." for text in texts]
        self._umap = build(
            settings,
            "umap",
            UMAP,
            n_neighbors=int(np.clip(count // 8, 3, 15)),
            n_components=min(10, count - 2),
            min_dist=0.0,
            metric="cosine",
            n_epochs=200,
            random_state=settings.seed,
            **_QUICK,
        )
        clusterer = build(
            settings,
            "hdbscan",
            HDBSCAN,
            min_cluster_size=smallest,
            min_samples=max(2, smallest // 2),
            cluster_selection_method="leaf",
            core_dist_n_jobs=1,
        )
        self._words = {
            "vectorizer_model": _counter(texts, vocabulary, settings),
            "ctfidf_model": build(settings, "ctfidf", ClassTfidfTransformer),
            "top_n_words": _CANDIDATES,
        }
        # Any language but "english" stops BERTopic from deleting non-ASCII letters.
        self._model = _Model(
            language="multilingual", umap_model=self._umap, hdbscan_model=clusterer, **self._words
        )

    def leaves(self, subjects: Vectors) -> Rows:
        """Return each sentence's cluster, or -1."""
        umap = self._umap
        with blaming(self._settings, "umap", "hdbscan", "vectorizer", "ctfidf"):
            if umap is not self._settings.umap and isinstance(umap, UMAP):
                umap.n_neighbors = min(umap.n_neighbors, len(subjects) - 1)
                umap.n_components = min(umap.n_components, subjects.shape[1])
                if umap.metric == "cosine":  # Exact, and quicker than compiling UMAP's search.
                    umap.precomputed_knn = neighbours(subjects, umap.n_neighbors)
            return np.array(self._model.fit_transform(self._documents, subjects)[0])

    def top_phrases(self, groups: Rows, count: int) -> list[list[str]]:
        """Return the best phrases by c-TF-IDF of groups 0 to `count`; -1 is in no group."""
        with blaming(self._settings, "vectorizer", "ctfidf"):
            self._model.topics_ = groups.tolist()
            self._model.update_topics(self._documents, **self._words)
        found = self._model.topic_representations_
        return [_distinct([phrase for phrase, _ in found.get(k, [])]) for k in range(count)]


def flatten(subjects: Vectors, seed: int) -> Vectors:
    """Lay sentences out in two dimensions, like near like."""
    count = min(12, len(subjects) - 1)
    layout = UMAP(count, metric="cosine", min_dist=0.25, n_epochs=80, random_state=seed, **_QUICK)
    layout.precomputed_knn = neighbours(subjects, count)
    with warnings.catch_warnings(action="ignore"):  # It warns of what we chose on purpose.
        return np.nan_to_num(layout.fit_transform(subjects))


def _distinct(phrases: list[str]) -> list[str]:
    """Keep the first of "jam" and "jams", and drop "jam jams"."""
    first: dict[frozenset[str], str] = {}
    for phrase in phrases:
        if 0 < len(stems(phrase)) == len(phrase.split()):
            first.setdefault(stems(phrase), phrase)
    return list(first.values())


def _counter(texts: Sequence[str], vocabulary: Vocabulary, settings: Settings) -> Any:
    """Fix the vocabulary on sentences. BERTopic would apply `min_df` to whole topics."""
    counter = build(
        settings, "vectorizer", PhraseCounter, ngram_range=(1, 3), min_df=1 + (len(texts) > 300)
    )
    if isinstance(counter, PhraseCounter):
        counter.content = vocabulary
    elif isinstance(counter, CountVectorizer):
        counter = copy(counter)  # The caller's own stays as it was.
    if isinstance(counter, CountVectorizer):
        with blaming(settings, "vectorizer"):
            counter.set_params(vocabulary=counter.fit(texts).vocabulary_, min_df=1, max_df=1.0)
    return counter
