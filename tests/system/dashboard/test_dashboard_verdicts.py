"""What the lab knows of a run, a unit or a revision is on its page."""
import pytest

from avr_builds import probe_stating
from browser import address
from delayed_probes import QUICK, add_board, images_fixture  # noqa: F401
from lab import sim_link, wait_for
from rig import add_unit
from service import TOKEN, Remote

pytest_plugins = ["dashboard_fixtures"]
pytestmark = pytest.mark.xdist_group("dashboard")

PROFILE = "/v1/boards/atmega2560/clocks/usec/profile"


def listed(daemon, query):
    return [run["id"] for run in daemon.get(f"/v1/runs?{query}")["items"]]


def test_a_failed_gate_is_kept_with_its_trial(page, empty_lab, scratch, images):
    add_board(empty_lab, scratch)
    empty_lab.tare("calibrate", "mega", "--flash", images[1], *QUICK)
    empty_lab.tare("calibrate", "mega", "--flash", images[40], "--trial", *QUICK)
    report = empty_lab.tare_json("gate", 2, status=4)
    lenient = Remote(empty_lab).request("POST", "/v1/runs/2/gate", {"max_increase_percent": 1000})
    assert lenient.json["outcome"] == "passed"  # It has no token, so it changes nothing.
    assert empty_lab.get("/v1/runs/2")["gate_report"] == report
    assert listed(empty_lab, "failed=1") == listed(empty_lab, "trial=1") == [2]

    page.open(f"{address(empty_lab)}#/run/2", TOKEN)
    assert "It failed its gate" in page.text(".banner.bad")
    assert "gate failed" in page.text(".details") and "40.elf" in page.text(".details")
    assert "against revision 1" in page.text() and "mega --trial --flash" in page.text()
    check = next(each for each in report["clocks"][0]["checks"] if each["name"] == "overhead.irq")
    for label, key in ("Baseline", "baseline_ns"), ("Limit", "limit_ns"):
        shown = page.text(f".gate [data-key='overhead.irq'] [data-label={label}]")
        assert float(shown.split()[0]) == pytest.approx(check[key] / 1000, rel=0.01)
    page.go("/runs?trial=1", "Runs")
    assert page.count(".runs tbody tr") == 1 and "gate failed" in page.text(".runs")

    empty_lab.tare("gate", 2, "--max-increase", "1000%")
    page.expect("gate passed", ".runs")


def test_only_a_writer_filters_by_who_asked(page, empty_lab):
    add_unit(empty_lab, "exec:false", "unit", hooks={"acquire": "false"})
    empty_lab.run("unit")
    caller = empty_lab.get("/v1/runs/1")["requested_by"]
    assert (listed(empty_lab, f"by={caller}"), listed(empty_lab, "by=schedule")) == ([1], [])
    assert Remote(empty_lab).request("GET", f"/v1/runs?by={caller}").status == 403
    page.open(f"{address(empty_lab)}#/runs?by=schedule", TOKEN)
    page.expect("No run matches")


def test_a_trial_leaves_a_broken_unit_among_the_failing(page, empty_lab, scratch):
    add_unit(empty_lab, sim_link(), "bench", "tare", hooks={"acquire": f"test -e {scratch}/fixed"})
    assert empty_lab.run("bench")["status"] == "failed"
    (scratch / "fixed").touch()
    assert empty_lab.run("bench", trial=True, quick=True, clock="usec")["status"] == "done"
    page.open(address(empty_lab))
    assert "1 unit failing" in page.text() and "acquire hook failed" in page.text(".units")
    empty_lab.run("bench", quick=True, clock="usec")
    page.expect("verified", ".heading")
    assert "failing" not in page.text(".heading")


def test_filters_find_a_failed_release_hook_and_each_board_of_an_import(empty_lab):
    add_unit(empty_lab, sim_link(), "bench", "tare", hooks={"release": "false"})
    assert empty_lab.run("bench", quick=True, clock="usec")["status"] == "done"
    empty_lab.post("/v1/imports?metric=sleep",
                   b"board,request_us,late_us\n" + b"one,1000,91\ntwo,1000,93\n" * 3)
    assert listed(empty_lab, "board=one") == listed(empty_lab, "board=two") == [2]
    assert listed(empty_lab, "board=atmega2560") == [1]
    wait_for(lambda: listed(empty_lab, "failed=1") == [1], "the hook to fail")


def test_a_retracted_revision_is_not_offered(page, lab_copy):
    lab_copy.tare("retract", lab_copy.run("mega", quick=True, clock="usec")["id"])
    page.open(f"{address(lab_copy)}#/profile/atmega2560/usec?revision=3", TOKEN)
    assert "Retracted" in page.text(".banner") and not page.count(".banner.good, .recipe")
    assert "Pin" not in page.text(".heading") and "tare pin" not in page.text()
    page.go("/history/atmega2560/usec", "history")
    row = page.text("[data-key=r3]")
    assert "retracted" in row and "verified" not in row and "Pin" not in row
    assert "(retracted)" in lab_copy.tare("profile", "atmega2560", "--revision", 3).stdout


def test_a_build_with_two_origins_names_the_revision_that_builds_take(page, lab_copy, scratch):
    facts = lab_copy.get(f"{PROFILE}?revision=1")["build"]["facts"]
    add_unit(lab_copy, sim_link(probe_stating(scratch / "twin.elf", facts)), dialect="tare",
             origin="host")
    assert lab_copy.run("unit", quick=True, clock="usec")["status"] == "done"
    page.open(f"{address(lab_copy)}#/profile/atmega2560/usec?revision=1")
    assert "New builds take revision 3, of the origin host" in page.text(".banner")


def test_two_drifted_builds_each_name_their_units_and_link_their_runs(page, empty_lab, scratch):
    def flash(unit, flags):
        probe_stating(scratch / f"{unit}.elf", {"variant": unit[0]}, flags)
    units = "a1", "a2", "b1"
    for unit in units:
        flash(unit, "-Os")
        add_unit(empty_lab, sim_link(scratch / f"{unit}.elf"), unit, "tare")
        empty_lab.run(unit, quick=True, clock="usec")
    for unit in units:
        flash(unit, "-O0")
        empty_lab.run(unit, kind="verify", quick=True, clock="usec")

    page.open(f"{address(empty_lab)}#/profile/atmega2560/usec?revision=2", TOKEN)
    banner = page.text(".banner.warn")
    assert all(words in banner for words in ("unit a1", "unit a2", "of set", "of sleep"))
    page.click("run 5")
    page.expect("found atmega2560 usec to be drifted", ".banner")
    page.click("Revision 2")
    page.press("Accept")
    page.expect("drift accepted", ".details")
    page.go("/profile/atmega2560/usec?revision=3", "atmega2560 usec")
    page.expect("unit b1", ".banner.warn")


def test_a_csv_that_is_cut_says_so(page, empty_lab):
    empty_lab.post("/v1/imports?board=pc",
                   "".join(f"       0:{n:8}:       5\n" for n in range(131_073)).encode())
    page.open(f"{address(empty_lab)}#/run/1")
    assert "Samples CSV, in part" in page.text(".heading")
    assert "Only the first samples" in page.text(".warnings")


def test_advice_goes_by_the_kind_of_error(page, empty_lab):
    add_unit(empty_lab, "exec:echo the port is busy >&2; false", "unit")
    empty_lab.run("unit")
    page.open(f"{address(empty_lab)}#/run/1")
    assert "Try the link's command by hand" in page.text(".banner.bad")
