"""What calibrate and profile say first: the headline, and the ways to wait side by side."""
import re

import pytest

from lab import tare
from mock_lab import mock_fixture, profile  # noqa: F401

pytest_plugins = ["client_fixtures"]


def figures(p50):
    return {wait: {"p50": p50 * factor, "p99": p50 * factor + 4000}
            for wait, factor in [("set", 1), ("sleep", 2)]}


def check(of, p50, early=0):
    return {"of": of, "samples": 2400, "early": early, "lateness_ns": figures(p50)}


def shown(mock, **changes):
    mock.profiles = [profile(verification={"samples": 2400, "early": 0}, **changes)]
    text = mock.tare("profile", "mega", "usec").stdout
    return [" ".join(line.split()).replace("\u00b5", "u") for line in text.splitlines()]


def test_each_way_has_its_lateness_early_count_and_cost(mock):
    lines = shown(mock, advice={"text": "Take precise.", "ways": [
        {"name": "as baked in", **check("baked", -2800, 1279), "spin_ns": 0},
        {"name": "precise", **check("precise", 2400), "spin_ns": 122_000}, {"name": "other"}]})
    first = lines.index("SET P50 P99 SLEEP P50 P99 EARLY SPINS") + 1
    assert lines[first:first + 4] == [
        "as baked in -2.8 us 1.2 us -5.6 us -1.6 us 1,279 of 2,400 none",
        "precise 2.4 us 6.4 us 4.8 us 8.8 us 0 of 2,400 122 us",
        "other not tried", "Take precise."]
    assert "Lateness, by how you wait" not in shown(mock)


def test_costs_are_shown_and_compared(mock):
    def load(share):
        return {"stock": {"shortest_period_ns": {"sleep": 127_000}},
                "precise": {"cpu_share": {"set": share}, "masked_ns": {"set": 29_000}}}

    lines = shown(mock, load=load(0.083))
    first = lines.index("CPU AT 1 KHZ INTERRUPTS WAIT SHORTEST PERIOD") + 1
    assert lines[first:first + 2] == ["stock sleep 127 us", "precise set 8.3 % 29 us"]
    mock.profiles = [profile(1, "-flto", load=load(0.083)), profile(2, "-Ofast", load=load(0.1))]
    builds = [each["build"]["id"] for each in mock.profiles]
    diff = " ".join(mock.tare("diff", "mega", "usec", *builds).stdout.split())
    assert "load.precise.cpu_share.set 8.30 % 10.00 % +1.70 %" in diff


def test_gen_takes_the_budgets_leads_unless_told_otherwise(mock):
    mock.profiles = [profile(precise={"lead": {"set": 176, "sleep": 264}, "covers": {
        "p99": {"set": 212, "sleep": 386, "share": 1}}})]

    def leads(*options):
        done = mock.tare("gen", "mega", "--leads-only", *options)
        found = re.findall(r"#define TARE_USEC_LEAD_\w+ (\d+)", done.stdout)
        return [int(x) for x in found], done.stderr

    assert leads() == ([176, 264], "")
    assert leads("--cover", "p99") == ([212, 386], "")
    assert leads("--max-masked", "1ms") == ([176, 264], "")
    capped, warning = leads("--max-masked", "40us")
    assert capped == [40, 264] and "cuts the lead of callbacks from 176 us" in warning
    assert "such as 40us" in mock.tare("gen", "mega", "--max-masked", "40", status=2).stderr


@pytest.mark.parametrize("share, said", [(0.734, True), (0.991, False)])
def test_a_capped_lead_says_what_it_covers(mock, share, said):
    covers = {"p99": {"set": 190, "sleep": 420, "share": share}}
    text = " ".join(shown(mock, precise={"covers": covers}))
    assert (f"it covers {100 * share:.1f} % of wakes" in text) == said


@pytest.mark.parametrize("pinned, cure", [(True, "tare unpin"), (False, "Calibrate it again")])
def test_gen_names_the_cure_for_an_unsafe_profile(mock, pinned, cure):
    mock.profiles = [profile(health="unsafe", pinned=pinned)]
    assert cure in mock.tare("gen", "mega", status=4).stderr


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
