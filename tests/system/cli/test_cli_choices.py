"""What calibrate and profile say first: the headline, and the ways to wait side by side."""
import pytest

from lab import tare
from mock_lab import mock_fixture, profile  # noqa: F401

pytest_plugins = ["client_fixtures"]


def figures(p50):
    return {wait: {"p50": p50 * factor, "p99": p50 * factor + 4000}
            for wait, factor in [("set", 1), ("sleep", 2)]}


def check(of, p50, early=0):
    return {"of": of, "samples": 2400, "early": early, "lateness_ns": figures(p50)}


def precise(p50=2400, early=0):
    return {"lead": {"set": 190, "sleep": 420}, "lateness_ns": figures(p50),
            "spin_ns": figures(61_000), "verification": {"samples": 3072, "early": early}}


def shown(mock, **changes):
    mock.profiles = [profile(**{
        "checks": [check("none", 129_000), check("baked", -2800, 1279), check("lone", 5000),
                   check("adjust", 116_000)],
        "verification": {"samples": 2400, "early": 0}, "precise": precise(), **changes})]
    text = mock.tare("profile", "mega", "usec").stdout
    return [" ".join(line.split()).replace("\u00b5", "u") for line in text.splitlines()]


def test_each_way_has_its_lateness_early_count_and_cost(mock):
    lines = shown(mock)
    first = lines.index("SET P50 P99 SLEEP P50 P99 EARLY SPINS") + 1
    assert lines[first:first + 4] == [
        "no constants 129 us 133 us 258 us 262 us 0 of 2,400 none",
        "as baked in -2.8 us 1.2 us -5.6 us -1.6 us 1,279 of 2,400 none",
        "adjust 116 us 120 us 232 us 236 us 0 of 2,400 none",
        "precise 2.4 us 6.4 us 4.8 us 8.8 us 0 of 3,072 122 us"]


@pytest.mark.parametrize("changes, taken", [
    ({}, ["precise", "adjust"]), ({"precise": precise(p50=100_000)}, ["adjust"]),
    ({"precise": precise(early=1)}, ["adjust"]), ({"precise": {"lead": {"set": 9}}}, ["adjust"]),
    ({"health": "unsafe"}, ["precise"]), ({"set_": 0, "sleep": 0}, ["precise"]),
    ({"precise": None, "pad": {"sleep": 1}}, ["pad"])])
def test_only_what_is_safe_and_helps_is_advised(mock, changes, taken):
    text = " ".join(shown(mock, **changes))
    assert [way for way in ("precise", "adjust", "pad") if f"Take {way}" in text] == taken


@pytest.mark.parametrize("share, said", [(0.734, True), (0.991, False)])
def test_a_capped_lead_says_what_it_covers(mock, share, said):
    covers = {"p99": {"set": 190, "sleep": 420, "share": share}}
    text = " ".join(shown(mock, precise={**precise(), "covers": covers}))
    assert (f"it covers {100 * share:.1f} % of wakes" in text) == said


@pytest.mark.parametrize("pinned, cure", [(True, "tare unpin"), (False, "Calibrate it again")])
def test_gen_names_the_cure_for_an_unsafe_profile(mock, pinned, cure):
    mock.profiles = [profile(health="unsafe", pinned=pinned)]
    assert cure in mock.tare("gen", "mega", status=4).stderr


def test_what_has_no_figures_is_left_out(mock):
    glance = {"of": "none", "samples": 26, "early": 0}
    assert "0 of 26" not in " ".join(shown(mock, checks=[glance, check("adjust", 1)]))
    assert "Lateness, by how you wait" not in shown(
        mock, set_=0, sleep=0, checks=[check("none", 1), check("adjust", 1)],
        precise={"lead": {"sleep": 9}})


@pytest.mark.parametrize("early, status", [(3, 4), (0, 1)])
def test_one_rejected_clock_fails_the_calibration(stand_in, early, status):
    results = [profile(alerts=["the periodic timer is slow"], rate={"ppm": 50_000, "bound_ppm": 9}),
               profile(clock="msec", status="rejected", reason="it is broken",
                       checks=[check("none", 0, early)])]
    run = {"id": 7, "kind": "calibrate", "unit": "u", "status": "rejected", "results": results,
           "error": "msec: it is broken"}
    stand_in.routes = {"/v1/units/u": {"name": "u"}, "/v1/units/u/runs": run}
    done = tare("--url", stand_in.url, "calibrate", "u", status=status)
    assert "it is broken" in done.stderr
    headline = done.stdout.split("mega msec")[0]
    assert "runs 50000.0 ppm fast" in headline and "Warning: the periodic timer is slow" in headline
