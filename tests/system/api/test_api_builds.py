"""A board with many builds."""
from urllib.parse import urlencode

import pytest

from service import import_builds, import_table, metric


@pytest.fixture
def lab(daemon):
    import_table(daemon, 9)
    import_builds(daemon, daemon.get("/v1/boards/uno/export"), 12)
    return daemon


@pytest.mark.parametrize("query, numbers", [
    ({"build": "00000005"}, [5]), ({"facts": "opt=-O1"}, [9, 5, 1]),
    ({"facts": "opt=-O1\r\nconfig=C1\r\n"}, [5]), ({"facts": "opt=-O1", "build": "00000009"}, [9]),
    ({"facts": "opt=-O1", "build": "00000008"}, []), ({"facts": "opt=-O"}, []),
    ({"facts": "pt=-O1"}, []), ({"facts": "opt=%"}, [])])
def test_a_board_can_be_narrowed_to_some_builds(lab, query, numbers):
    [clock] = lab.get(f"/v1/boards/uno?{urlencode(query)}")["clocks"]
    assert [int(each["build"]["id"], 16) for each in clock["profiles"]] == numbers


def test_gen_asks_once_for_its_build_and_explains_a_miss_by_the_others(lab):
    def gen(*facts, status=0):
        return lab.tare("gen", "uno", "--allow=unverified", *(f"--fact={each}" for each in facts),
                        status=status)

    replies = 'tare_http_replies_total{code="2xx"}'
    before = metric(lab, replies)
    assert "00000005" in gen("opt=-O1", "config=C1").stdout
    assert metric(lab, replies) == before + 2
    assert "00000009 differs" in gen("opt=-O1", "config=C7", status=4).stderr
    assert "several builds" in gen("opt=-O1", status=4).stderr
