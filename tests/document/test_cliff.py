import pytest

from memhook.document.cliff import client_view
from tests.support.cuts import CUTS


@pytest.mark.parametrize(("data", "line"), CUTS.values(), ids=CUTS)
def test_where_the_client_cuts(data, line):
    assert client_view(data, is_main=True).cut_line == line


def test_nothing_loads_above_4_mib():
    assert client_view(b"- a\n" * 9 + b"a" * 2**22, is_main=False).cut_line == 1
