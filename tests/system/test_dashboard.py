"""The dashboard in a browser, against a real daemon with simulated boards."""
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

import pytest
from selenium.webdriver.common.keys import Keys

from avr_builds import compile_avr
from browser import Page, start_chromium
from lab import BIN, Daemon, free_port, sim_link, wait_for
from nginx import nginx
from service import TOKEN, Remote, start_remote

pytestmark = pytest.mark.xdist_group("dashboard")  # One browser and one lab.

CLOCK = "/v1/boards/atmega2560/clocks/usec"
HOSTILE = "<img src=x onerror=alert(1)>'$(touch${IFS}taken)\"`touch taken`"
VIEWS = {  # No title is part of the one before it.
    "/": "Lab", "/profile/atmega2560/usec?revision=1": "atmega2560 usec",
    "/history/atmega2560/usec": "history",
    "/compare?a=atmega2560/usec/1&b=atmega2560/usec/2": "Compare",
    "/profile/atmega2560/usec?revision=2": "atmega2560 usec", "/runs": "Runs",
    "/profile/pc/usec": "pc usec", "/run/2": "Run #2", "/run/3": "Run #3", "/run/4": "Run #4"}


def address(daemon):
    return f"http://127.0.0.1:{Remote(daemon).port}/"


def add_unit(daemon, name, link, **settings):
    daemon.post("/v1/units", {"name": name, "link": link, "origin": "simulator", **settings})


def fill(daemon, folder):
    """Revision 1 is the stock probe's; 2 is of a slower build, whose facts are hostile."""
    facts = json.dumps(f"compiler=gcc\nopt={HOSTILE}\n")
    (folder / "tare_facts.h").write_text(f"#define TARE_BUILD_FACTS {facts}\n")
    add_unit(daemon, "mega", sim_link())
    add_unit(daemon, "slow", sim_link(compile_avr(folder / "slow.elf", flags="-O0", probe=True)))
    assert daemon.run("mega")["status"] == daemon.run("slow", quick=True)["status"] == "done"
    daemon.post(f"/v1/imports?board=pc&name={quote(HOSTILE)}",
                b"T: 0 ( 812) P:80 I:1000 C:  10000 Min:      7 Act:    9 Avg:    9 Max:      31\n")
    (folder / "hostile").write_text(HOSTILE)
    add_unit(daemon, "broken", f"exec:false {folder}/<b>bold</b>",
             hooks={"acquire": f"cat {folder}/hostile >&2; false"})
    assert daemon.run("broken")["status"] == "failed"


@pytest.fixture(scope="module")
def folder():
    path = Path(tempfile.mkdtemp(prefix="tare-"))
    yield path
    shutil.rmtree(path, ignore_errors=True)


@pytest.fixture(scope="module")
def lab(folder):
    """Tests leave its profiles as they find them."""
    (folder / "token").write_text(TOKEN)
    daemon = Daemon(folder / "state", "--listen", "127.0.0.1:0", "--token-file", folder / "token")
    try:
        fill(daemon.start(), folder)
        yield daemon
    finally:
        daemon.stop()


@pytest.fixture(scope="module")
def chromium(folder):
    driver = start_chromium(folder / "chromium")
    yield driver
    driver.quit()


@pytest.fixture
def page(chromium, start_daemon):
    """Fails a test that left the console a complaint. Closes before the test's daemon does."""
    page = Page(chromium)
    yield page
    assert page.close() == []


def paste(page, folder):
    """Runs the line on show in a shell, and returns the header that it wrote."""
    subprocess.run(["sh", "-c", page.text(".recipe pre")], cwd=folder, check=True, timeout=60,
                   env={**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"})
    return " ".join((folder / "tare_constants.h").read_text().split())


def test_calibrate_watch_it_finish_and_open_the_profile(page, start_daemon, scratch):
    daemon, _ = start_remote(start_daemon, scratch)
    page.open(address(daemon))
    page.expect("tare unit add")
    page.expect("live", "#live")
    gate = f"until [ -e {scratch}/%s ]; do sleep 0.05; done"
    add_unit(daemon, "bench", sim_link(), hooks={"acquire": gate % "go", "release": gate % "end"})
    page.expect("No board is calibrated yet")
    page.expect("bench", "td")
    assert page.count("td button") == 0

    page.press("Unlock")
    page.type("guess", Keys.ENTER)
    page.expect("not the token", "dialog")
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
    page.expect(f"Never early in {profile['verification']['samples']:,} tries, on a simulator")
    for wait in ("set", "sleep"):
        assert page.text(f"[data-constant={wait}]") == f"{profile['adjust'][wait]} µs"


def test_a_profile_plots_what_was_measured_and_offers_the_samples(page, lab):
    profile = lab.get(f"{CLOCK}/profile?revision=1")
    page.open(f"{address(lab)}#/profile/atmega2560/usec?revision=1")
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
    text = page.script("""return import('./views/constants.js').then(views => views
        .verificationCard({ spread: {}, verification: arguments[0] }).textContent)""",
                       {"reference": "pin", "own_clock_bias_ns": 1827})
    assert "bias of +1.83 µs against the pin" in text.replace("\xa0", " ")


def test_history_leads_to_a_comparison_of_two_builds(page, lab):
    fast, slow = (lab.get(f"{CLOCK}/profile?revision={n}")["adjust"]["set"] for n in (1, 2))
    page.open(f"{address(lab)}#/profile/atmega2560/usec")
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


@pytest.mark.parametrize("board, revision", [("atmega2560", 1), ("atmega2560", 2), ("pc", 1)])
def test_the_line_to_paste_bakes_that_very_profile(page, lab, scratch, board, revision):
    adjust = lab.get(f"/v1/boards/{board}/clocks/usec/profile?revision={revision}")["adjust"]
    page.open(f"{address(lab)}#/profile/{board}/usec?revision={revision}")
    assert f"TARE_USEC_ADJUST_SLEEP {adjust['sleep']} " in paste(page, scratch)
    assert not (scratch / "taken").exists()


def test_recipes_are_chosen_by_keyboard_and_copied(page, lab):
    page.open(f"{address(lab)}#/profile/atmega2560/usec?revision=1")
    page.script("document.querySelector('.tabs :checked').focus()")
    page.type(Keys.ARROW_RIGHT)
    page.expect("tare_bake(app BOARD atmega2560", ".recipe pre")
    recipe = page.text(".recipe pre")
    assert "ALLOW simulator" in recipe
    page.press("Copy")
    page.expect("Copied", "#toast")
    page.script("document.body.appendChild(document.createElement('textarea')).focus()")
    page.type(Keys.CONTROL, "v")
    assert wait_for(lambda: page.script("return document.activeElement.value"), "paste") == recipe


def test_hostile_text_stays_text_and_every_view_fits_a_narrow_window(page, lab):
    page.resize(360)
    page.open(address(lab))
    page.unlock(TOKEN)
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


def test_the_theme_is_kept_and_reaches_the_charts(page, lab):
    colours = ("return [getComputedStyle(document.documentElement).backgroundColor,"
               "Chart.getChart(document.querySelector('canvas')).data.datasets[0].borderColor]")
    page.open(f"{address(lab)}#/profile/atmega2560/usec")
    light = page.script(colours)
    page.press("Use the dark theme")
    wait_for(lambda: page.count("html[data-theme=dark]"), "the dark theme")
    dark = page.script(colours)
    assert light[0] != dark[0] and light[1] != dark[1]
    page.open(page.driver.current_url)
    assert page.script(colours) == dark


def test_a_profile_on_show_turns_unsafe_and_is_no_longer_offered(page, lab, folder, start_daemon,
                                                                 scratch):
    lab.post("/v1/backups", {"path": str(scratch / "copy.db")})
    subprocess.run([BIN / "tared", "--state", scratch / "state", "--restore", scratch / "copy.db"],
                   check=True, timeout=60)
    daemon, _ = start_remote(start_daemon, scratch)
    page.open(f"{address(daemon)}#/profile/atmega2560/usec?revision=2")
    page.unlock(TOKEN)
    page.press("Pin")
    page.expect("pinned", ".details")
    assert daemon.get(f"{CLOCK}/profile?revision=2")["pinned"]

    faster = compile_avr(folder / "faster.elf", probe=True)  # With the slow build's facts.
    daemon.request("PATCH", "/v1/units/slow", {"link": sim_link(faster)})
    daemon.run("slow", kind="verify")
    page.expect("Unsafe", ".banner")
    assert page.count(".recipe") == 0
    page.go("/runs", "Runs")
    page.expect("did not pass", "tbody tr:first-child")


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
        add_unit(daemon.start(), "later", sim_link())
        page.expect("later")
        wait_for(lambda: page.count("#offline[hidden]"), "the notice to be cleared")
        assert [each for each in page.close() if "Failed to load resource" not in each] == []
