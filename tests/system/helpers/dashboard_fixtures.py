"""One browser and one calibrated lab, for all of the dashboard's tests."""
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

import pytest

from avr_builds import probe_stating
from browser import HOSTILE, Page, start_chromium
from lab import BIN, Daemon, sim_link
from rig import add_unit
from service import TOKEN, start_remote


def fill(daemon, folder):
    """Revision 1 is the stock probe's; 2 is of a slower build, whose facts are hostile."""
    add_unit(daemon, sim_link(), "mega", "tare")
    slow = probe_stating(folder / "slow.elf", {"compiler": "gcc", "opt": HOSTILE})
    add_unit(daemon, sim_link(slow), "slow", "tare")
    assert daemon.run("mega")["status"] == daemon.run("slow", quick=True)["status"] == "done"
    daemon.post(f"/v1/imports?board=pc&name={quote(HOSTILE)}",
                b"T: 0 ( 812) P:80 I:1000 C:  10000 Min:      7 Act:    9 Avg:    9 Max:      31\n")
    (folder / "hostile").write_text(HOSTILE)
    add_unit(daemon, f"exec:false {folder}/<b>bold</b>", "broken",
             hooks={"acquire": f"cat {folder}/hostile >&2; false"})
    assert daemon.run("broken")["status"] == "failed"


@pytest.fixture(scope="session")
def web_folder():
    path = Path(tempfile.mkdtemp(prefix="tare-"))
    yield path
    shutil.rmtree(path, ignore_errors=True)


@pytest.fixture(scope="session")
def web_lab(web_folder):
    """Tests leave it as they find it."""
    (web_folder / "token").write_text(TOKEN)
    daemon = Daemon(web_folder / "state", "--listen", "127.0.0.1:0",
                    "--token-file", web_folder / "token")
    try:
        fill(daemon.start(), web_folder)
        yield daemon
    finally:
        daemon.stop()


@pytest.fixture
def lab_copy(web_lab, start_daemon, scratch):
    """For a test to change."""
    web_lab.post("/v1/backups", {"path": str(scratch / "copy.db")})
    subprocess.run([BIN / "tared", "--state", scratch / "state", "--restore", scratch / "copy.db"],
                   check=True, timeout=60)
    return start_remote(start_daemon, scratch)[0]


@pytest.fixture
def empty_lab(start_daemon, scratch):
    return start_remote(start_daemon, scratch)[0]


@pytest.fixture(scope="session")
def chromium(web_folder):
    driver = start_chromium(web_folder / "chromium")
    yield driver
    driver.quit()


@pytest.fixture
def page(chromium, start_daemon):
    """Fails a test that left the console a complaint. Closes before the test's daemon does."""
    page = Page(chromium)
    yield page
    assert page.close() == []
