"""Trials and the gate, and docs/ci.md as it is printed."""
import re
import shutil
import subprocess
from xml.etree import ElementTree

from avr_builds import BOOTLOADERS
from delayed_probes import PROFILE, QUICK, add_board, images_fixture  # noqa: F401
from lab import BIN, ROOT, probe_image, wait_for
from rig import add_unit
from service import Remote, make_certificate

SETUP, NIGHTLY, PULL_REQUEST = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/ci.md").read_text(),
                                          re.S)
AVRDUDE = 'avrdude -q -p m2560 -c wiring -P "$TARE_PORT" -D -U "flash:w:$TARE_IMAGE:e"'


def trial(daemon, image, unit="mega"):
    return daemon.tare_json("calibrate", unit, "--trial", "--flash", image, *QUICK)["id"]


def failed_checks(daemon, run, *flags, status=4):
    report = daemon.tare_json("gate", run, *flags, status=status)
    return [check["name"] for clock in report["clocks"] for check in clock["checks"]
            if check["outcome"] == "failed"]


def test_a_slower_pull_request_fails_and_leaves_main_alone(start_daemon, start_sim, scratch,
                                                           images):
    daemon = start_daemon("--listen", "127.0.0.1:0", *make_certificate(scratch))
    url = Remote(daemon).url
    assert url.startswith("https:")
    port = start_sim("--bootloader", BOOTLOADERS["atmega2560"])
    add_unit(daemon, f"serial:{port}", "mega", "tare", hooks={"flash": AVRDUDE})

    def job(lines, url, token=None, status=0):
        secret = (scratch / f"{token}.token").read_text() if token else ""
        done = subprocess.run(["bash", "-ec", lines], cwd=scratch, capture_output=True, text=True,
                              env={"PATH": f"{BIN}:/usr/bin:/bin", "TARE_URL": url,
                                   "TARE_TOKEN": secret, "TARE_CA_FILE": "cert.pem"}, timeout=400)
        assert done.returncode == status, done.stdout + done.stderr

    job(SETUP, daemon.url)
    shutil.copy(images[1], scratch / "probe.elf")
    calibrate, check = NIGHTLY.splitlines()
    job(f"{calibrate}\ntare gen atmega2560 --allow simulator --lock tare.lock\n{check}", url,
        "nightly")
    before = daemon.get("/v1/boards"), daemon.get(PROFILE), (scratch / "tare.lock").read_bytes()

    shutil.copy(images[40], scratch / "probe.elf")
    job(calibrate, url, "pull-requests", status=4)
    job(PULL_REQUEST, url, "pull-requests", status=4)

    run = daemon.get("/v1/runs/2")
    assert run["requested_by"] == "token:pull-requests" and "verified" in run["log"]
    suite = ElementTree.parse(scratch / "gate.xml").find("testsuite[@name='atmega2560.usec']")
    failed = [case.get("name") for case in suite if case.find("failure") is not None]
    assert failed == ["overhead.irq", "overhead.user"] and suite.get("failures") == "2"
    assert float(suite.get("time")) > 0
    growth = re.search(r"overhead.irq \| \*\*failed.*: \+([\d.]+) µs",
                       (scratch / "gate.md").read_text())
    assert 35 < float(growth[1]) < 43
    assert before == (daemon.get("/v1/boards"), daemon.get(PROFILE),
                      (scratch / "tare.lock").read_bytes())
    job(check, url)
    wait_for(lambda: not list((daemon.state / "images").iterdir()), "the images to go")


def test_the_gate_passes_the_same_image_and_stops_a_slower_or_a_quicker_one(daemon, scratch,
                                                                            images):
    add_board(daemon, scratch)
    first = trial(daemon, images[40])
    assert "to compare" in daemon.tare("gate", first, status=3).stderr
    assert daemon.get("/v1/boards")["items"] == []
    daemon.tare("calibrate", "mega", "--flash", images[40], *QUICK)
    assert failed_checks(daemon, first, status=0) == []
    assert failed_checks(daemon, trial(daemon, images[1])) == ["constants"]

    slower = trial(daemon, images[80])
    for limit, status in [("30us", 4), ("50us", 0), ("10%", 4), ("100 %", 0), ("0", 4),
                          ("5", 2), ("-1%", 2), ("nan%", 2)]:
        daemon.tare("gate", slower, "--max-increase", limit, status=status)
    assert daemon.get(PROFILE)["health"] == "ok"

    daemon.tare("gen", "atmega2560", "--allow", "simulator", "--lock", scratch / "tare.lock")
    merged = daemon.tare_json("calibrate", "mega", "--flash", images[80], *QUICK)["id"]
    assert "overhead.irq" in failed_checks(daemon, merged)
    assert failed_checks(daemon, slower, status=0) == []
    assert "overhead.irq" in failed_checks(daemon, slower, "--lock", scratch / "tare.lock")
    daemon.tare("gate", slower, "--lock", scratch / "tare.lock", "--junit", scratch / "tare.lock",
                status=2)


def test_a_slow_unit_neither_fails_the_gate_nor_hides_a_quick_one(daemon, scratch, images):
    for name, us in (("quick", 1), ("slow", 80)):
        daemon.tare("calibrate", add_board(daemon, scratch, name), "--flash", images[us], *QUICK)
    assert failed_checks(daemon, trial(daemon, images[80], "slow"), status=0) == []
    assert "overhead.irq" in failed_checks(daemon, trial(daemon, images[40], "quick"))


def test_a_change_of_build_is_still_compared(daemon, scratch, images):
    daemon.tare("calibrate", add_board(daemon, scratch), "--flash", probe_image(), *QUICK)
    done = daemon.tare("gate", trial(daemon, images[40]), status=4)
    assert "against revision 1 of another build" in done.stdout


def test_a_run_without_results_does_not_pass(daemon):
    add_unit(daemon, "exec:false")
    daemon.tare("gate", daemon.run("unit", trial=True)["id"], status=1)
    daemon.tare("gate", 2, status=3)


def test_a_trial_of_early_constants_changes_no_health(daemon, scratch, images):
    daemon.tare("calibrate", add_board(daemon, scratch), "--flash", images[40], *QUICK)
    before = daemon.get(PROFILE)
    run = daemon.run("mega", kind="verify", trial=True, quick=True, clock="usec",
                     flash=str(images[1]))
    assert run["results"][0]["verification"]["early"] > 0
    assert daemon.get(PROFILE) == before
