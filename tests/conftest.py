import gc

import pytest
from invented import WordEncoder, invented_reviews

import reviewmine

gc.set_threshold(200_000)  # As the command does: the model libraries import seconds sooner.


@pytest.fixture(scope="session")
def offline():
    """Settings under which `analyze` loads no model."""
    return {"model": WordEncoder(), "catalogue": False, "sentiment": "textblob"}


@pytest.fixture(scope="session")
def result(offline):
    """A run on the invented reviews. Tests share it, so none may edit it."""
    return reviewmine.analyze(invented_reviews(), **offline)
