import pytest
from invented import WordEncoder, invented_reviews

import reviewmine


@pytest.fixture(scope="session")
def offline():
    """Settings under which `analyze` loads no model."""
    return {"model": WordEncoder(), "catalogue": False, "sentiment": "textblob"}


@pytest.fixture(scope="session")
def result(offline):
    """A run on the invented reviews. Tests share it, so none may edit it."""
    return reviewmine.analyze(invented_reviews(), **offline)
