"""Fill in the table of sentences: topics, polarity, flags, and the points and requests made."""

import numpy as np
import pandas as pd
from scipy.special import expit

from reviewmine.ids import OTHER_PRODUCT, REQUEST
from reviewmine.mining.points import Standing
from reviewmine.mining.requests import group_requests
from reviewmine.mining.topic_model import Sentences, Topics
from reviewmine.pipeline.carrying_over import Carry
from reviewmine.pipeline.models import Models
from reviewmine.pipeline.placing import Earlier, afresh, beside, with_new_points
from reviewmine.progress import Progress
from reviewmine.settings import Settings


def annotated(
    table: pd.DataFrame,
    reviews: pd.DataFrame,
    sentences: Sentences,
    topics: Topics,
    carry: Carry,
    models: Models,
    settings: Settings,
    progress: Progress,
    earlier: Earlier | None = None,
) -> tuple[pd.DataFrame, Topics]:
    """Return the `table` of these `sentences` filled in, and the topics with their points."""
    from reviewmine.mining.flags import flag  # Brings scikit-learn.

    texts, model = sentences.texts, topics.model
    rows = pd.Index(texts).get_indexer(table["text"])
    with progress.stage("Scoring sentences"):
        scores, opinions = models.scores(sentences, rows, table["review_id"])
        if earlier:
            topics, homes, is_new = beside(earlier, topics, opinions, models)
        else:
            (topics, homes), is_new = (
                afresh(topics, opinions, carry, models),
                np.ones(len(texts), bool),
            )
    with progress.stage("Finding specifics"):
        mined = reviews[reviews["skipped"] == ""].set_index("review_id")  # Copies share an id.
        own = mined.loc[table["review_id"], ["product", "stars"]]
        flags = flag(
            table, rows, own["product"], opinions, model, models.by_meaning(), models.judged
        )
        once = ~table.duplicated(["review_id", "text"]).to_numpy()
        ours, asking = (
            np.bincount(rows[once & among], minlength=len(texts))
            for among in (flags.flag != OTHER_PRODUCT, flags.flag == REQUEST)
        )
        merits = expit(np.nan_to_num(flags.odds["statement"], neginf=0))  # Unknown is even odds.
        standing = Standing(ours, merits, own["stars"].groupby(rows).mean().to_numpy(float))
        if settings.topics != "all":
            topics = with_new_points(
                topics, homes, opinions, standing, is_new, carry, models, settings
            )
        request = group_requests(sentences, asking, flags.odds[REQUEST], model, settings.stop_words)
    places = {"topic_id": homes.topic[rows], "subtopic_id": homes.subtopic[rows]}
    request = np.where(flags.flag == REQUEST, request[rows], "")
    flagged = {"flag": flags.flag, "request": request, "rivals": flags.rivals}
    return table.assign(**places, **scores, **flagged), topics
