"""A long embedding says early how long it will take."""

from itertools import count

import pytest

from reviewmine.pipeline.forecast import Forecast
from reviewmine.progress import Progress


@pytest.mark.parametrize(("batches", "minutes"), [(62, ["10"]), (8, [])])
def test_only_long_work_is_announced_and_only_once(batches, minutes, caplog):
    forecast = Forecast(Progress(), can_be_faster=True, clock=count(500, 10).__next__)
    for done in range(1, batches + 1):
        forecast(100 * done, 100 * batches)
    assert [message.split()[4] for message in caplog.messages] == minutes
    assert all("--fast" in message and "--sample" in message for message in caplog.messages)
