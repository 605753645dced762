"""Taking a run out of the profiles, and carrying profiles to another lab."""
import getpass
import json

import pytest

from delayed_probes import PROFILE, QUICK, add_board, images_fixture  # noqa: F401
from service import FAILING_UNIT, import_table, table

GEN = ("gen", "atmega2560", "--allow", "simulator")


def calibrate(daemon, image, unit="mega", **options):
    return daemon.tare_json("calibrate", unit, "--flash", image, *QUICK, **options)["id"]


def test_a_wrong_import_leaves_the_lists_and_can_come_back(daemon, scratch):
    run = import_table(daemon, 9, board="typo")
    before = daemon.get("/v1/boards/typo/clocks/usec/profile")
    for _ in range(2):
        assert "no profile is left" in daemon.tare("retract", run["id"]).stdout
    daemon.tare("profile", "typo", status=3)
    daemon.tare("pin", "typo", "usec", 1, status=4)
    daemon.kill()
    assert daemon.start().get("/v1/boards")["items"] == []
    assert b"typo" not in daemon.request("GET", "/metrics").body
    kept = daemon.get("/v1/runs/1")
    assert kept["retracted_by"] == f"user:{getpass.getuser()}" and kept["results"] == run["results"]
    assert daemon.request("GET", "/v1/runs/1/original").body == table(9)
    assert "retracted" in daemon.tare("runs").stdout
    (scratch / "t.csv").write_bytes(table(9))
    again = daemon.tare("import", scratch / "t.csv", "--board", "typo", "--clock", "usec", status=4)
    assert "--undo" in again.stderr

    assert "retracted_at" not in daemon.tare_json("retract", 1, "--undo")
    assert daemon.get("/v1/boards/typo/clocks/usec/profile") == before
    assert len(daemon.get("/v1/runs/1")["log"].splitlines()) == 2


def test_retracting_a_calibration_of_the_wrong_image_restores_constants_and_health(daemon, scratch,
                                                                                   images):
    add_board(daemon, scratch)
    calibrate(daemon, images[40])
    before, header = daemon.get(PROFILE), daemon.tare(*GEN).stdout
    wrong = calibrate(daemon, images[1], status=None)
    assert daemon.get(PROFILE + "?revision=1")["health"] == "unsafe"
    assert "revision 1 is current, verified, health ok" in daemon.tare("retract", wrong).stdout
    assert (daemon.get(PROFILE), daemon.tare(*GEN).stdout) == (before, header)
    daemon.tare("gate", calibrate(daemon, images[40]))


def test_only_a_run_that_counts_can_be_retracted(daemon):
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT})
    assert "no part" in daemon.tare("retract", daemon.run("u")["id"], status=4).stderr
    daemon.tare("unit", "set", "u", "--hook", "acquire=sleep 600")
    running = daemon.post("/v1/units/u/runs", {})["id"]
    assert "cancel" in daemon.tare("retract", running, status=4).stderr
    daemon.tare("retract", running + 1, status=3)


@pytest.fixture
def exported(start_daemon, scratch, images):
    """The lab that made it, and a file of one verified profile."""
    lab = start_daemon(state="first")
    add_board(lab, scratch)
    calibrate(lab, images[40])
    lab.tare("export", "atmega2560", "-o", scratch / "mega.json")
    return lab, scratch / "mega.json"


def test_an_export_keeps_its_status_until_local_evidence_overrules_it(daemon, exported, scratch,
                                                                      images):
    first, file = exported
    assert "1 profile of another lab" in daemon.tare("import", file, "--dry-run").stdout
    assert daemon.get("/v1/boards")["items"] == []
    daemon.tare("import", file)
    theirs, ours = first.get(PROFILE), daemon.get(PROFILE)
    assert ours.pop("source") == {"lab": json.loads(file.read_text())["lab"], "revision": 1,
                                  "created_at": theirs["created_at"]}
    assert {**ours, "created_at": 0} == {**theirs, "created_at": 0}
    assert "revision 1 of the lab" in daemon.tare("profile", "atmega2560").stdout
    daemon.tare(*GEN)

    add_board(daemon, scratch, "local")
    daemon.run("local", kind="verify", quick=True, clock="usec", flash=str(images[1]))
    assert daemon.get(PROFILE)["health"] == "unsafe"
    daemon.tare(*GEN, status=4)
    local = calibrate(daemon, images[1], "local")
    file.write_text(json.dumps(json.loads(file.read_text()), indent=2, sort_keys=True))
    assert not daemon.tare_json("import", file)["duplicate"]
    current = daemon.get(PROFILE)
    assert (current["run"], current["health"]) == (local, "ok") and "source" not in current


def test_an_unsafe_profile_does_not_arrive_as_safe(daemon, exported, images):
    first, file = exported
    first.run("mega", kind="verify", quick=True, clock="usec", flash=str(images[1]))
    file.write_text(first.tare("export", "atmega2560").stdout)
    assert "unsafe in the lab" in daemon.tare("import", file, status=None).stderr
    daemon.tare(*GEN, status=3)


def test_an_export_is_known_with_its_keys_in_any_order(daemon, exported):
    _, file = exported
    file.write_text(json.dumps(dict(reversed(json.loads(file.read_text()).items())), indent=4))
    assert daemon.tare_json("import", file)["run"]["results"][0]["status"] == "verified"


def test_a_damaged_export_is_refused_whole(daemon, exported):
    _, file = exported
    text = file.read_text()
    good = json.loads(text)
    profile = good["profiles"][0]

    def second(**changes):
        return json.dumps({**good, "profiles": [profile, {**profile, **changes}]})

    for content, cause in [(text[:len(text) // 2], "not valid JSON"),
                           (json.dumps({**good, "version": 2}), "upgrade"),
                           (json.dumps({**good, "profiles": [{}] * 257}), "over 256"),
                           (text + " " * (2 << 20), "2 MiB"),
                           (second(board="a b"), "profile number 2"),
                           (second(origin=None), "origin"), (second(adjust=7), "adjust"),
                           (second(verification=None), "verification")]:
        file.write_text(content)
        assert cause in daemon.tare("import", file, status=1).stderr
    file.write_text(text)
    assert "its own" in daemon.tare("import", file, "--origin", "hardware", status=1).stderr
    assert daemon.get("/v1/runs")["items"] == []
