"""The dashboard in a lab that is large, changes under the user's hands, or goes away."""
import os
import signal
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

from browser import address
from lab import BIN, free_port, is_listening, sim_link, wait_for
from rig import add_unit, submit
from service import TOKEN

pytest_plugins = ["dashboard_fixtures"]
pytestmark = pytest.mark.xdist_group("dashboard")

HELD = {"acquire": "sleep 600"}
BROKEN = {"acquire": "false"}
LONG_NAME = "a" * 63


def statuses(daemon):
    return [run["status"] for run in reversed(daemon.get("/v1/runs")["items"])]


def click_twice(page, label, then):
    """The second click comes as soon as the row has been redrawn, with `then` in it."""
    page.use(label, lambda control: ActionChains(page.driver, duration=0)
             .move_to_element(control).perform())
    page.script("""
        const spot = document.querySelector('button:hover').getBoundingClientRect();
        const at = { clientX: spot.right - 8, clientY: spot.y + 8, bubbles: true };
        const click = detail => document.elementFromPoint(at.clientX, at.clientY)
            .dispatchEvent(new MouseEvent('click', { ...at, detail, cancelable: true }));
        click(1);
        click(2);
        return new Promise(done => new MutationObserver((_, observer) => {
            if (!document.querySelector(`[aria-label="${arguments[0]}"]`)) return;
            observer.disconnect();
            done(click(2));
        }).observe(document.body, { subtree: true, childList: true }));""", then)


def test_a_double_click_acts_once(page, empty_lab):
    add_unit(empty_lab, sim_link(), "bench", "tare", hooks=HELD)
    page.open(address(empty_lab), TOKEN)
    click_twice(page, "Calibrate bench", "Cancel run 1")
    submit(empty_lab, "bench")
    page.expect("and 1 queued")
    assert statuses(empty_lab) == ["running", "queued"]

    page.open(address(empty_lab))
    click_twice(page, "Cancel run 1", "Cancel run 2")
    wait_for(lambda: statuses(empty_lab) == ["cancelled", "running"], "the next run to start")
    page.open(address(empty_lab))
    click_twice(page, "Cancel run 2", "Calibrate bench")
    add_unit(empty_lab, sim_link(), "later")
    page.expect("later")
    assert statuses(empty_lab) == ["cancelled", "cancelled"]

    page.use("Calibrate later", lambda control: ActionChains(page.driver).double_click(control)
             .perform())
    page.expect("#3")
    assert len(statuses(empty_lab)) == 3


@pytest.fixture
def large_lab(empty_lab):
    for number in range(1, 60):
        add_unit(empty_lab, sim_link(), f"bench{number}", "tare", board=f"board{number % 3}",
                 hooks=BROKEN)
    add_unit(empty_lab, sim_link(), LONG_NAME, board=LONG_NAME, hooks={
        "acquire": f"echo {'on the way, ' * 12}the relay is stuck >&2; false"})
    for unit in "bench7", LONG_NAME:
        assert empty_lab.run(unit)["status"] == "failed"
    return empty_lab


def test_a_daemon_that_hangs_is_noticed_in_a_scrolled_page(page, large_lab):
    page.open(address(large_lab))
    page.expect("live", "#live")
    page.script("scrollTo(0, 1500)")
    large_lab.process.send_signal(signal.SIGSTOP)
    try:
        wait_for(lambda: page.text("#live") == "offline", "the page to notice", seconds=30)
    finally:
        notice = page.script("return document.querySelector('#offline').getBoundingClientRect()")
        large_lab.process.send_signal(signal.SIGCONT)
    assert 0 <= notice["top"] < notice["bottom"] < 200 and page.script("return scrollY") > 1000
    page.expect("live", "#live")


def test_a_connection_that_drops_in_silence_is_noticed_and_made_again(page, empty_lab):
    port = free_port()
    command = ["socat", f"TCP-LISTEN:{port},bind=127.0.0.1,fork,reuseaddr",
               f"TCP:{urlsplit(address(empty_lab)).netloc}"]

    @contextmanager
    def relay():
        with subprocess.Popen(command, start_new_session=True) as process:
            try:
                wait_for(lambda: is_listening(port), "the relay")
                yield process
            finally:
                os.killpg(process.pid, signal.SIGKILL)

    with relay() as process:
        page.open(f"http://127.0.0.1:{port}/")
        page.expect("live", "#live")
        os.killpg(process.pid, signal.SIGSTOP)
        add_unit(empty_lab, sim_link(), "unheard")
        wait_for(lambda: page.text("#live") == "offline", "the page to notice", seconds=30)
    with relay():
        page.expect("unheard", ".units")
        page.expect("live", "#live")
        assert [each for each in page.close() if "Failed to load resource" not in each] == []


def test_a_restore_takes_away_the_runs_that_it_lacks(page, start_daemon, scratch):
    daemon = start_daemon("--listen", f"127.0.0.1:{free_port()}")
    token = daemon.post("/v1/tokens", {"name": "me", "role": "write"})["token"]
    add_unit(daemon, sim_link(), "bench", hooks={"acquire": f"cat {scratch}/why >&2; false"})
    daemon.post("/v1/backups", {"path": str(scratch / "copy.db")})
    (scratch / "why").write_text("before the restore")
    daemon.run("bench")
    page.open(address(daemon), token)
    page.expect("before the restore", ".units")

    daemon.stop()
    subprocess.run([BIN / "tared", "--state", daemon.state, "--restore", scratch / "copy.db"],
                   check=True, timeout=60)
    (scratch / "why").write_text("after the restore")
    assert daemon.start().run("bench")["id"] == 1
    page.expect("after the restore", ".units")
    assert "before the restore" not in page.text()
    assert [each for each in page.close() if "Failed to load resource" not in each] == []


def test_a_large_lab_is_sorted_searched_and_counted(page, large_lab):
    page.open(address(large_lab), TOKEN)
    assert page.text(".units .name").split() == [LONG_NAME, *(f"bench{n}" for n in range(1, 60))]
    assert "the relay is stuck" in page.text(".units .cause")
    for width in 1280, 1000, 375:
        page.resize(width)
        assert page.script("""return [...document.querySelectorAll('.scroll, .cause, html')]
            .filter(each => each.scrollWidth > each.clientWidth)
            .map(each => each.innerText.slice(0, 80))""") == [], width

    page.click("2 units failing")
    wait_for(lambda: page.text(".units .name").split() == [LONG_NAME, "bench7"], "the failing")
    page.script("document.querySelector('[type=search]').select()")
    page.type("BOARD2 bench1")
    assert page.text(".units .name").split() == ["bench11", "bench14", "bench17"]
    page.driver.refresh()
    page.expect("bench14")
    assert page.count(".units .name") == 3

    page.go("/runs?board=board1", "Runs")
    assert page.text("option:checked").split() == ["any", "board1", "any", "any", "any"]
    page.click("Show all runs")
    page.expect(LONG_NAME, ".runs")


def test_back_finds_the_place(page, large_lab):
    page.open(address(large_lab))
    page.script("scrollTo(0, 1500)")
    page.script("document.querySelector('[href$=bench30]').click()")
    page.expect("No run matches")
    page.driver.back()
    page.expect("bench59", ".units")
    assert page.script("return scrollY") == 1500


def test_a_live_update_leaves_typing_lists_and_scrolling_alone(page, large_lab):
    page.open(address(large_lab))
    page.script("document.querySelector('[type=search]').focus()")
    ActionChains(page.driver).send_keys("bnch", Keys.LEFT * 3).perform()
    add_unit(large_lab, sim_link(), "bench60", hooks=BROKEN)
    page.expect("61 units")
    ActionChains(page.driver).send_keys("e").perform()
    page.expect("bench60")
    assert page.script("return document.activeElement.value") == "bench"

    page.go("/runs", "Runs")
    page.use("Unit", lambda label: label.find_element("tag name", "select").click())
    wait_for(lambda: page.count("select:open"), "the list to open")
    large_lab.run("bench60")
    page.expect("#3")
    assert page.count("select:open")
    page.type(Keys.ESCAPE)

    page.go("/", "Lab")
    page.script("document.querySelector('[href$=bench30]').focus()")
    place = "return document.activeElement.getBoundingClientRect().top"
    before = page.script(place)
    large_lab.run("bench1")
    page.expect("4 units failing")
    assert page.script(place) == pytest.approx(before, abs=1)


def test_eight_windows_share_one_stream(page, empty_lab):
    page.open(address(empty_lab))
    page.script("window.others = Array.from({ length: 7 }, () => open(location.href, '', 'popup'))")
    try:
        add_unit(empty_lab, sim_link(), "later")
        wait_for(lambda: page.script("""return [window, ...others].every(({ document }) =>
            document.querySelector('#live.good') && document.querySelector('[data-key^=later]'))
            """), "every window to follow the lab")
        assert b"tare_event_readers 1\n" in empty_lab.request("GET", "/metrics").body
    finally:
        page.script("others.forEach(other => other.close())")


def test_a_release_hook_that_fails_after_a_cancel_is_seen(page, empty_lab, scratch):
    add_unit(empty_lab, sim_link(), "bench", hooks={
        "acquire": f"touch {scratch}/held; sleep 600", "release": "echo still on >&2; false"})
    page.open(address(empty_lab), TOKEN)
    page.press("Calibrate bench")
    wait_for((scratch / "held").exists, "the unit to be held")
    page.press("Cancel run 1")
    page.expect("1 unit failing")
    page.expect("still on", ".units")
    page.go("/run/1", "Run #1")
    page.expect("may still be held", ".banner")


def test_a_unit_that_is_added_again_starts_afresh(page, lab_copy):
    page.open(f"{address(lab_copy)}#/?q=exec", TOKEN)
    lab_copy.request("DELETE", "/v1/units/mega")
    add_unit(lab_copy, "exec:again", "mega")
    page.expect("exec:again")
    assert page.text("tr[data-key^=mega]").split()[:5] == [
        "mega", "exec:again", "simulator", "never", "run"]


def test_each_failure_has_its_own_advice_and_can_be_repeated(page, empty_lab, scratch):
    add_unit(empty_lab, sim_link(), "hooked", "tare", hooks=BROKEN)
    add_unit(empty_lab, f"serial:{scratch}/token", "portless")
    empty_lab.run("portless")
    job = {"quick": True, "clock": "usec", "trial": True}
    empty_lab.run("hooked", **job)
    page.open(f"{address(empty_lab)}#/run/1", empty_lab.post(
        "/v1/tokens", {"name": "ci", "role": "trial"})["token"])
    assert "tare ports" in page.text(".banner") and "Run again" not in page.text()
    page.go("/run/2", "Run #2")
    assert "hook by hand" in page.text(".banner") and "tare ports" not in page.text()
    page.press("Run again")
    page.expect("Run #3", "h1")
    page.expect("asked by the token ci")
    assert empty_lab.get("/v1/runs/3")["request"] == job


def test_a_command_that_exits_has_advice(page, empty_lab):
    add_unit(empty_lab, "exec:false", dialect="tare")
    empty_lab.run("unit")
    page.open(f"{address(empty_lab)}#/run/1", TOKEN)
    assert "command by hand" in page.text(".banner")


def test_a_locked_page_says_what_unlocking_shows(page, web_lab, scratch):
    page.open(address(web_lab))
    page.expect("the acquire hook failed", ".units")
    page.expect("with a write token to see whole links")
    assert "exec:false" not in page.text() and "user" not in page.text(".runs")
    page.go("/run/3", "Run #3")
    assert "Original file" not in page.text()
    page.unlock(TOKEN)
    page.driver.execute_cdp_cmd("Browser.setDownloadBehavior",
                                {"behavior": "allow", "downloadPath": str(scratch)})
    page.press("Original file")
    original = web_lab.request("GET", "/v1/runs/3/original").body
    wait_for(lambda: original in [file.read_bytes() for file in scratch.glob("*img*")
                                  if file.suffix != ".crdownload"], "the file")
    assert "Unlock this page" not in page.text()


def test_a_page_from_another_host_takes_no_token_over_plain_http(page, start_daemon):
    daemon = start_daemon("--listen", "127.0.0.1:0", "--allow-host", "lab.test")
    page.open(address(daemon).replace("127.0.0.1", "lab.test"))
    page.press("Unlock")
    page.expect("--tls-cert", "dialog")
    assert page.count("#token:disabled") == 1
    page.close()  # Chromium complains of the password field.
