"""All the finished tables and figures of a run, ready to be shown or written."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd

from reviewmine.encoders import Vectors, unit
from reviewmine.ids import GENERAL_ID
from reviewmine.insights.comparison import Comparison, compare
from reviewmine.insights.layout import plane
from reviewmine.insights.mentions import Mentions
from reviewmine.insights.periods import Calendar
from reviewmine.insights.quotes import Quoter
from reviewmine.insights.ratings import Ratings, ratings
from reviewmine.insights.remarks import Remarks, remarks
from reviewmine.insights.sampling import is_drawn_by_stars
from reviewmine.insights.tables import FEWEST_RATED, can_use_stars, is_listed, mean_stars, tabulate
from reviewmine.insights.trends import Changes, changes
from reviewmine.insights.wording import Words, keyword_counts
from reviewmine.reviews import DUPLICATE

_QUOTES = 3
_EXAMPLES = 5
_LIKE = 0.28  # The cosine from which two topics are worth the user's look.


@dataclass(frozen=True)
class Questions:
    """What the user asked besides the topics, and which `words` of a text are worth showing."""

    by: str | None = None
    focus: str | None = None
    split_at: str | None = None
    words: Words = str.split


_NOTHING_MORE = Questions()


@dataclass(frozen=True)
class Findings:
    """The tables as they are exported, and what the report adds to them."""

    reviews: pd.DataFrame
    sentences: pd.DataFrame
    topics: pd.DataFrame
    subtopics: pd.DataFrame
    quotes: pd.DataFrame
    """`topic_id`, `side` (praise, complaint, or example), `text`, `stars`, `date`; best first."""
    places: pd.DataFrame
    """By topic id: `x` and `y` on the topic map, and a lighter topic that it is `like`."""
    overview: dict[str, Any]
    remarks: Remarks
    changes: Changes
    ratings: Ratings
    comparison: Comparison | None
    similarity: pd.DataFrame
    """The cosines between the topics' centres, with their ids as index and as columns."""
    keywords: pd.DataFrame
    """`topic_id`, `keyword`, and how many of the topic's `reviews` use it, in keyword order."""

    @property
    def hierarchy(self) -> np.ndarray:
        """SciPy's average linkage over the rows of `topics`, by cosine distance."""
        if len(self.topics) < 2:
            return np.empty((0, 4))
        from scipy.cluster.hierarchy import linkage  # Only a figure needs this tenth of a second.

        cosines = self.similarity.to_numpy()[np.triu_indices(len(self.topics), 1)]
        return linkage(1 - cosines, "average")

    @property
    def strengths(self) -> pd.DataFrame:
        """The topics that are praised, most stars gained first, each with a `quote`."""
        return self._ranked("praise", "praise", "gain")

    @property
    def weaknesses(self) -> pd.DataFrame:
        """The topics that are criticised, most stars lost first, each with a `quote`."""
        return self._ranked("complaint", "complaints", "loss")

    def _ranked(self, side: str, count: str, effect: str) -> pd.DataFrame:
        quotes = self.quotes[self.quotes["side"] == side].groupby("topic_id")["text"].first()
        listed = self.topics[is_listed(self.topics, count)]
        ranked = listed.sort_values([effect, count], ascending=False, kind="stable")
        return ranked.assign(quote=ranked["topic_id"].map(quotes)).reset_index(drop=True)


def find(
    reviews: pd.DataFrame,
    sentences: pd.DataFrame,
    descriptions: Mapping[str, tuple[str, str]],
    subjects: Vectors,
    rows: np.ndarray,
    asked: Questions = _NOTHING_MORE,
    sides: Mapping[str, str] = MappingProxyType({}),
) -> Findings:
    """Add up sentences. Each id has a label and keywords; sentence i has `subjects[rows[i]]`.

    The subtopics that state one fault or merit have `sides`.
    """
    mined = reviews[reviews["skipped"] == ""].set_index("review_id")
    topic = sentences["topic_id"].replace(GENERAL_ID, "")
    topics = _described(tabulate(sentences, topic, mined), descriptions)
    # What a topic holds outside its subtopics stays in the regression, under the topic's id.
    subtopic = sentences["subtopic_id"]
    parts = tabulate(sentences, subtopic.where(subtopic != "", topic), mined)
    subtopics = _described(parts[parts.index.isin(subtopic)], descriptions)

    rated = sentences.join(mined[["stars", "date", "weight"]], on="review_id")
    quoter = Quoter(rated, subjects, rows)
    of_topic, of_subtopic = topic.groupby(topic).indices, subtopic.groupby(subtopic).indices
    members = [of_subtopic[id] for id in subtopics["topic_id"]]
    subtopics.insert(1, "parent", topic.iloc[[among[0] for among in members]].to_numpy())
    subtopics["quote"] = [
        _typical(rated, quoter, among, row.praise, row.complaints)
        for among, row in zip(members, subtopics.itertuples(), strict=True)
    ]
    subtopics["side"] = pd.array([sides.get(id, "") for id in subtopics["topic_id"]], "str")
    rank = pd.Index(topics["topic_id"]).get_indexer(subtopics["parent"])
    subtopics = subtopics.iloc[np.lexsort((-subtopics["share"], rank))].reset_index(drop=True)

    sums = [subjects[rows[of_topic[id]]].sum(axis=0) for id in topics["topic_id"]]
    centres = unit(np.array(sums).reshape(len(sums), subjects.shape[1]))
    ids, by_stars = topics["topic_id"].tolist(), is_drawn_by_stars(reviews)
    mentions = Mentions.of(reviews, sentences, topics)
    calendar = Calendar.of(reviews["date"][reviews["skipped"] != DUPLICATE])
    return Findings(
        reviews=reviews,
        sentences=sentences,
        topics=topics,
        subtopics=subtopics,
        quotes=_quotes(rated, quoter, topics, of_topic),
        places=_places(ids, centres),
        overview=_overview(reviews, mined, sentences, by_stars) | {"topics": len(topics)},
        remarks=remarks(rated, subtopics, mined, quoter),
        changes=changes(mentions, calendar, by_stars, asked.split_at),
        ratings=ratings(reviews, sentences, calendar, by_stars, asked.words),
        comparison=compare(reviews, mentions, by_stars, asked.by, asked.focus),
        similarity=pd.DataFrame((centres @ centres.T).astype(float).clip(-1, 1).round(4), ids, ids),
        keywords=keyword_counts(topics, sentences),
    )


def _described(table: pd.DataFrame, descriptions: Mapping[str, tuple[str, str]]) -> pd.DataFrame:
    named = pd.DataFrame(
        [(id, *descriptions[id]) for id in table.index],
        columns=["topic_id", "label", "keywords"],
        dtype="str",
    )
    return pd.concat([named, table.reset_index(drop=True)], axis=1)


def _typical(
    rated: pd.DataFrame, quoter: Quoter, among: np.ndarray, praise: int, complaints: int
) -> str:
    side, sign = ("praise", 1) if praise > complaints else ("complaint", -1)
    sided = among[rated["side"].iloc[among] == side]
    return rated["text"].iloc[quoter.pick(sided if len(sided) else among, 1, sign)[0]]


def _quotes(
    rated: pd.DataFrame, quoter: Quoter, topics: pd.DataFrame, members: dict[str, np.ndarray]
) -> pd.DataFrame:
    side = rated["side"].to_numpy()
    picked: list[int] = []
    kinds: list[str] = []
    for id, keywords in zip(topics["topic_id"], topics["keywords"], strict=True):
        among = members[id]
        for kind, sign in (("praise", 1), ("complaint", -1), ("example", 0)):
            candidates = among[side[among] == kind] if sign else among
            found = quoter.pick(candidates, _QUOTES if sign else _EXAMPLES, sign, keywords)
            picked += found
            kinds += [kind] * len(found)
    quotes = rated.iloc[picked].assign(side=kinds).reset_index(drop=True)
    return quotes[["topic_id", "side", "text", "stars", "date"]]


def _places(ids: list[str], centres: Vectors) -> pd.DataFrame:
    like = dict.fromkeys(ids, "")
    cosines = np.triu(centres @ centres.T, 1)
    for lighter in np.argsort(cosines.max(axis=0, initial=0), kind="stable"):
        if cosines[:, lighter].max() >= _LIKE:
            like[ids[cosines[:, lighter].argmax()]] = ids[lighter]
    return pd.DataFrame(plane(centres), ids, ["x", "y"]).assign(like=pd.Series(like, dtype="str"))


def _overview(
    reviews: pd.DataFrame, mined: pd.DataFrame, sentences: pd.DataFrame, by_stars: bool
) -> dict[str, Any]:
    counted = reviews[reviews["skipped"] != DUPLICATE]
    dates = counted["date"][counted["date"] != ""]
    is_weighted = bool((counted["weight"] != 1).any())
    topic = sentences["topic_id"]
    mean = mean_stars(counted)
    return {
        "reviews": len(reviews),
        "mined": len(mined),
        "skipped": reviews["skipped"][reviews["skipped"] != ""].value_counts().to_dict(),
        "products": counted["product"][counted["product"] != ""].nunique(),
        "sentences": len(sentences),
        "distinct_sentences": sentences["text"].nunique(),
        "in_topics": int((~topic.isin(["", GENERAL_ID])).sum()),
        "general": int((topic == GENERAL_ID).sum()),
        "no_topic": int((topic == "").sum()),
        "first_date": dates.min() if len(dates) else None,
        "last_date": dates.max() if len(dates) else None,
        "mean_stars": None if np.isnan(mean) else round(mean, 3),
        "uses_stars": can_use_stars(mined),
        "weighted": is_weighted,
        "sample_by_stars": by_stars and not is_weighted,
        "polarity_agreement": _agreement(mined, sentences),
    }


def _agreement(mined: pd.DataFrame, sentences: pd.DataFrame) -> dict[str, Any] | None:
    """Compare each review's mean polarity with its stars, which the polarity never saw."""
    polarity = sentences.groupby("review_id")["polarity"].mean()
    both = pd.DataFrame({"polarity": polarity, "stars": mined["stars"]}).dropna()
    sided = both[(both["stars"] <= 2) | (both["stars"] >= 4)]
    if len(sided) < FEWEST_RATED or both.nunique().min() < 2:
        return None
    agrees = np.sign(sided["polarity"]) == np.sign(sided["stars"] - 3)
    return {
        "reviews": len(both),
        "spearman": round(float(both.rank().corr().iloc[0, 1]), 3),
        "same_sign": round(float(agrees.mean()), 3),
    }
