"""Work grows in step with the file. It is counted in calls, which no busy machine changes."""

import cProfile
import pstats

import pytest

from bench.scale import SHAPES


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_four_times_the_file_is_at_most_five_times_the_work(memhook, shape):
    def calls(times):
        memhook.machine.remember(shape(times))
        memhook.machine.overflow.unlink(missing_ok=True)
        profile = cProfile.Profile()
        assert [profile.runcall(memhook, *words) for words in (["trim", "--force"], ["undo"])] == [
            0,
            0,
        ]
        assert memhook.machine.text() == shape(times)
        return pstats.Stats(profile).total_calls

    calls(1)  # the first run also imports
    assert calls(4) <= 5 * calls(1)
