"""The dashboard in a browser, against a real daemon with simulated boards."""
from statistics import median
from urllib.request import ProxyHandler, build_opener

import pytest
from selenium.webdriver.common.keys import Keys

from avr_builds import compile_avr, probe_stating
from browser import HOSTILE, address
from lab import free_port, probe_image, sim_link, wait_for
from nginx import nginx
from rig import add_unit
from service import TOKEN

pytest_plugins = ["dashboard_fixtures"]
pytestmark = pytest.mark.xdist_group("dashboard")  # One browser and one lab.

CLOCK = "/v1/boards/atmega2560/clocks/usec"
VIEWS = {  # No title is part of the one before it.
    "/": "Lab", "/profile/atmega2560/usec?revision=1": "atmega2560 usec",
    "/history/atmega2560/usec": "history",
    "/compare?a=atmega2560/usec/1&b=atmega2560/usec/2": "Compare",
    "/profile/atmega2560/usec?revision=2": "atmega2560 usec", "/runs": "Runs",
    "/profile/pc/usec": "pc usec", "/run/2": "Run #2", "/run/3": "Run #3", "/run/4": "Run #4"}


def test_calibrate_watch_it_finish_and_open_the_profile(page, empty_lab, scratch):
    daemon = empty_lab
    page.open(address(daemon))
    page.expect("tare unit add")
    page.expect("live", "#live")
    gate = f"until [ -e {scratch}/%s ]; do sleep 0.05; done"
    add_unit(daemon, sim_link(), "bench", "tare",
             hooks={"acquire": gate % "go", "release": gate % "end"})
    page.expect("No board is calibrated yet")
    page.expect("bench", "td")
    assert page.count("td button") == 0

    page.press("Unlock")
    page.type("guess", Keys.ENTER)
    page.expect("not a token", "dialog")
    page.type(Keys.ESCAPE)
    wait_for(lambda: not page.text("#refusal"), "the dialog to be cleared")
    page.unlock(TOKEN)
    page.press("Quick bench")
    wait_for(lambda: page.count("progress"), "the progress bar")
    page.expect("running")
    done = "return document.querySelector('progress').value"
    assert page.script(done) == 0
    (scratch / "go").touch()
    wait_for(lambda: page.script(done) > 0.3, "progress")
    (scratch / "end").touch()
    page.expect("verified", ".boards")

    (scratch / "go").unlink()
    page.press("Calibrate bench")
    page.expect("1 run under way")
    page.press("Cancel run 2")
    page.expect("cancelled")
    assert daemon.get("/v1/runs/2")["status"] == "cancelled"

    profile = daemon.get(f"{CLOCK}/profile")
    page.press("atmega2560 usec")
    page.expect(f"Never early in {profile['verification']['samples']:,} tries")
    assert ", on a simulator" in page.text(".banner")
    for wait in ("set", "sleep"):
        assert page.text(f"[data-constant={wait}]") == f"{profile['adjust'][wait]} µs"


def test_a_profile_plots_what_was_measured_and_offers_the_samples(page, web_lab):
    profile = web_lab.get(f"{CLOCK}/profile?revision=1")
    page.open(f"{address(web_lab)}#/profile/atmega2560/usec?revision=1")
    curves = page.plotted("Sleep lateness")
    for label, key in (("before", "before"), ("with constants", "after")):
        assert [(each["x"], each["y"]) for each in curves[label]] == [
            (point["request_ns"], point["p50"]) for point in profile["curve"]["sleep"][key]]
    bins = page.plotted("Callbacks with the constants")["samples"]
    assert sum(each["y"] or 0 for each in bins) == sum(profile["histogram"]["set"]["counts"])
    assert page.count(".timeline .arm, .timeline .entry, .timeline .wake") == 3
    drift_ns = max(each.get("drift_ns", 0) for each in profile["periodic"])
    assert f"+{drift_ns / 1000:.3g} µs" in page.text(".drift")

    link = page.use("Samples CSV", lambda control: control.get_attribute("href"))
    with build_opener(ProxyHandler({})).open(link, timeout=60) as reply:
        assert len(reply.readlines()) > profile["verification"]["samples"]

    # A real capture would take seconds more, so the card is given what one yields.
    profile["verification"] = {"reference": "pin", "own_clock_bias_ns": 1827}
    assert "bias of +1.83 µs against" in page.draw("constants", "verificationCard", profile)


def test_history_leads_to_a_comparison_of_two_builds(page, web_lab):
    fast, slow = (web_lab.get(f"{CLOCK}/profile?revision={n}")["adjust"]["set"] for n in (1, 2))
    page.open(f"{address(web_lab)}#/profile/atmega2560/usec")
    page.click("History")
    page.expect("2 revisions of 2 builds")
    assert page.plotted("Overheads and constants")["set"] == [fast * 1000, slow * 1000]
    page.click("vs r1")
    page.expect("Facts that differ")
    assert "-Os" in page.text(".facts del") and "compiler\n" not in page.text(".facts")
    assert f"+{slow - fast} µs" in page.text(".figures tbody tr:first-child")
    assert set(page.plotted("Callback lateness")) == {"A", "B"}

    page.click("Swap")
    page.expect(f"−{slow - fast} µs", ".figures tbody tr:first-child")
    page.driver.refresh()
    page.expect(f"−{slow - fast} µs", ".figures tbody tr:first-child")


def test_recipes_are_chosen_by_keyboard_and_copied(page, web_lab):
    page.open(f"{address(web_lab)}#/profile/atmega2560/usec?revision=1")
    page.script("document.querySelector('[aria-label^=Kind] :checked').focus()")
    page.type(Keys.ARROW_RIGHT)
    page.expect("tare_bake(app BOARD atmega2560", ".recipe pre")
    recipe = page.text(".recipe pre")
    assert "ALLOW simulator" in recipe
    page.press("Copy")
    page.expect("Copied", "#toast")
    page.script("document.body.appendChild(document.createElement('textarea')).focus()")
    page.type(Keys.CONTROL, "v")
    assert wait_for(lambda: page.script("return document.activeElement.value"), "paste") == recipe


def test_hostile_text_stays_text_and_every_view_fits_a_narrow_window(page, web_lab):
    page.resize(320)
    page.open(address(web_lab), TOKEN)
    showing = set()
    for view, title in VIEWS.items():
        page.go(view, title)
        if HOSTILE in page.script("return document.querySelector('main').textContent"):
            showing.add(view.split("?")[0])
        assert page.count("main img") == 0 and "bold" not in page.text("b"), view
        wait_for(lambda: page.script("const root = document.documentElement;"
                                     "return root.scrollWidth <= root.clientWidth"),
                 f"{view} to fit")
        assert not {"undefined", "NaN", "null", "false"} & set(page.text().split()), view
    assert showing >= {"/", "/profile/atmega2560/usec", "/compare", "/runs", "/run/3", "/run/4"}


def test_the_theme_is_kept_and_reaches_the_charts(page, web_lab):
    colours = ("return [getComputedStyle(document.documentElement).backgroundColor,"
               "Chart.getChart(document.querySelector('canvas')).data.datasets[0].borderColor]")
    page.open(f"{address(web_lab)}#/profile/atmega2560/usec")
    light = page.script(colours)
    page.press("Use the dark theme")
    wait_for(lambda: page.count("html[data-theme=dark]"), "the dark theme")
    dark = page.script(colours)
    assert light[0] != dark[0] and light[1] != dark[1]
    page.open(page.driver.current_url)
    assert page.script(colours) == dark


def test_the_choice_is_the_one_that_the_shell_gives(page, web_lab):
    profile = web_lab.get(f"{CLOCK}/profile?revision=1")
    page.open(f"{address(web_lab)}#/profile/atmega2560/usec?revision=1")
    printed = " ".join(web_lab.tare("profile", "atmega2560", "--revision", 1).stdout.split())
    advice = page.text(".advice")
    assert advice.startswith("Take") and advice.replace("µ", "u") in printed.replace("µ", "u")
    for check in profile["checks"]:
        if name := {"none": "no constants", "adjust": "adjust"}.get(check["of"]):
            row = page.text(f".choices [data-key='{name}']")
            assert f"{check['lateness_ns']['sleep']['p50'] / 1000:.3g} µs" in row
            assert f"{check['early']} of {check['samples']:,}" in row
    share = profile["load"]["precise"]["cpu_share"]["sleep"]
    shown = page.text(".load [data-key='precise sleeps'] [data-label='CPU at 1 kHz']")
    assert float(shown.split()[0]) == pytest.approx(100 * share, abs=0.051)
    assert f"Lead\n{profile['precise']['lead']['sleep']} µs" in page.text(".tile")


def test_a_host_has_no_callbacks_and_one_best_case(page, empty_lab):
    add_unit(empty_lab, f"exec:{probe_image('posix')}", dialect="tare", origin="host")
    result, = empty_lab.run("unit", quick=True, clock="timerfd")["results"]
    page.open(f"{address(empty_lab)}#/profile/posix/timerfd")
    assert page.count("[data-constant]") == 1 and "on top of set" not in page.text()
    assert "callback" not in page.text(".tile, .choices, .banner").lower()

    # The conditions' best cases are far above the run's only now and then.
    result |= {"overhead_ns": {"user": 4480}, "condition_ns": {"lone": 7670}}
    assert "Alone7.67 µsIn the rest of the run4.48 µs" in page.draw("timing", "timingCards", result)


def test_a_callback_that_runs_in_a_task_keeps_its_figures(page, web_lab):
    page.open(address(web_lab))
    profile = web_lab.get(f"{CLOCK}/profile?revision=1") | {
        "adjust": {"set": 0, "sleep": 0}, "overhead_ns": {"kernel": 43000, "user": 12000}}
    constants = page.draw("constants", "constantsCard", profile)
    assert "set for a callback" in constants and "Overhead43 µs" in constants


def test_alerts_are_in_the_headline_and_a_pad_among_the_constants(page, web_lab):
    page.open(address(web_lab))
    alert = "requests below 40 us hang the board"
    profile = web_lab.get(f"{CLOCK}/profile?revision=1") | {
        "pad": {"set": 0, "sleep": 3}, "alerts": [alert], "warnings": [alert, "a lesser matter"]}
    headline = page.draw("constants", "verdictBanner", profile)
    assert headline.startswith(profile["advice"]["finding"]) and alert[1:] in headline
    constants = page.draw("constants", "constantsCard", profile)
    assert "sleep pad, to add3 µs" in constants
    assert "lesser matter" in constants and alert[1:] not in constants


@pytest.mark.parametrize("text, offered", [
    ("".join(f"       0:{n:8}:       {5 + n % 4}\n" for n in range(9)), True),
    ("T: 0 ( 812) P:80 I:1000 C:  10000 Min:      7 Act:    9 Avg:    9 Max:      31\n", False)],
    ids=["verbose", "summary"])
def test_samples_are_offered_if_the_import_had_them(page, empty_lab, text, offered):
    empty_lab.post("/v1/imports?board=pc", text.encode())
    page.open(f"{address(empty_lab)}#/run/1")
    assert ("Samples CSV" in page.text(".heading")) == offered


def test_history_compares_a_revision_with_its_own_build(page, lab_copy):
    lab_copy.run("mega", quick=True, clock="usec")
    page.open(f"{address(lab_copy)}#/history/atmega2560/usec")
    assert "vs r1" in page.text("[data-key=r3]") and not page.count("[data-key=r3] ins")
    assert not page.count("[data-key=r2] [data-label=Set] .muted")


def test_a_pool_plots_before_and_after_of_one_unit(page, lab_copy, scratch):
    facts = lab_copy.get(f"{CLOCK}/profile?revision=1")["build"]["facts"]
    add_unit(lab_copy, sim_link(probe_stating(scratch / "slower.elf", facts)), dialect="tare")
    lab_copy.run("unit", quick=True, clock="usec")
    pool = lab_copy.get(f"{CLOCK}/profile?revision=3")
    assert pool["spread"]["set_max"] > pool["spread"]["set_min"] + 16

    page.open(f"{address(lab_copy)}#/profile/atmega2560/usec?revision=3")
    curves = page.plotted("Callback lateness")
    before, after = (median(each["point"]["p50"] for each in curves[label] if each["x"] > 400_000)
                     for label in ("before", "with constants"))
    assert before - after == pytest.approx(pool["adjust"]["set"] * 1000, abs=2 * pool["tick_ns"])


def test_a_pinned_profile_turns_unsafe_and_says_to_unpin(page, lab_copy, web_folder):
    page.open(f"{address(lab_copy)}#/profile/atmega2560/usec?revision=2", TOKEN)
    page.click("Adjust")
    page.press("Pin")
    page.expect("pinned", ".details")
    assert lab_copy.get(f"{CLOCK}/profile?revision=2")["pinned"]

    faster = compile_avr(web_folder / "faster.elf", probe=True)  # With the slow build's facts.
    lab_copy.request("PATCH", "/v1/units/slow", {"link": sim_link(faster)})
    run = lab_copy.run("slow", kind="verify")
    page.expect("Unsafe", ".banner")
    assert "Unpin it" in page.text(".banner") and "calibrate again" not in page.text().lower()
    assert page.count(".recipe") == 0 and "tare unpin" in page.text(".refusal pre")

    page.go(f"/run/{run['id']}", "Run #")
    assert "found atmega2560 usec to be unsafe" in page.text(".banner.bad")
    assert "Calibrate the unit" in page.text(".banner.bad")

    page.go("/runs?status=failed", "Runs")
    assert page.text(".runs td:first-child").split("\n") == [f"#{run['id']} verify", "#4 calibrate"]
    assert "did not pass" in page.text(".runs tbody tr:first-child")


def test_a_drift_is_accepted_and_a_run_retracted(page, lab_copy, scratch):
    facts = lab_copy.get(f"{CLOCK}/profile?revision=1")["build"]["facts"]
    slower = probe_stating(scratch / "slower.elf", facts)
    lab_copy.request("PATCH", "/v1/units/mega", {"link": sim_link(slower)})
    run = lab_copy.run("mega", kind="verify", clock="usec")["id"]
    page.open(f"{address(lab_copy)}#/run/{run}", TOKEN)

    def health():
        return lab_copy.get(f"{CLOCK}/profile?revision=1")["health"]
    page.press("Retract")
    page.driver.switch_to.alert.accept()
    page.expect("Retracted by the daemon's token", ".banner")
    assert health() == "ok"
    page.press("Undo the retraction")
    wait_for(lambda: health() == "drifted", "the drift to be back")

    page.go("/profile/atmega2560/usec?revision=1", "atmega2560 usec")
    assert lab_copy.get(f"{CLOCK}/profile?revision=1")["health_reason"][1:] in page.text(".banner")
    page.press("Accept")
    page.expect("drift accepted by the daemon's token", ".details")
    assert health() == "ok" and "Drifted" not in page.text()


def test_it_says_what_is_missing_and_outlasts_a_restart_behind_a_prefix(page, daemon, scratch):
    port = free_port()
    site = (f"server {{ listen 127.0.0.1:{port}; location /lab/ {{ proxy_http_version 1.1;"
            f"proxy_set_header Host $http_host; proxy_pass http://unix:{daemon.socket}:/; }} }}")
    with nginx(scratch, port, site):
        page.open(f"http://127.0.0.1:{port}/lab/#/profile/nosuch/usec")
        assert "Not found" in page.text() and "nosuch" in page.text()
        page.click("See what the lab has")
        page.expect("Nothing is attached yet")
        daemon.stop()
        page.expect("offline", "#live")
        add_unit(daemon.start(), sim_link(), "later")
        page.expect("later")
        wait_for(lambda: page.count("#offline[hidden]"), "the notice to be cleared")
        assert [each for each in page.close() if "Failed to load resource" not in each] == []
