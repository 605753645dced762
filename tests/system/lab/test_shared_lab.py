"""Named tokens, uploads, schedules and the lab file."""
import contextlib
import getpass
import hashlib
import http.client
import os
import random
import re
import subprocess
import threading

import pytest

from lab import BIN, Daemon, probe_image, sim_link, wait_for
from service import (BEARER, FAILING_UNIT, Remote, add_token, import_table, read_to_end,
                     start_remote, table)

UPLOAD = "/v1/units/u/uploads"
GOOD = {"name": "a", "link": "tcp:127.0.0.1:1"}


def add_held_unit(daemon, scratch, **settings):
    """Its runs copy their image to "flashed" once "gate" exists, and then fail."""
    hooks = {"acquire": f"until [ -e {scratch}/gate ]; do sleep 0.02; done",
             "flash": f'cp "$TARE_IMAGE" {scratch}/flashed; echo "$TARE_IMAGE"'}
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT, "hooks": hooks, **settings})


def images_of(daemon):
    return list(daemon.state.glob("images/*"))


def test_a_token_is_kept_as_a_hash_and_revoked_without_a_restart(start_daemon):
    daemon = start_daemon("--listen", "127.0.0.1:0")
    kept, revoked = add_token(daemon, "kept", "write"), add_token(daemon, "revoked", "write")
    daemon.tare("token", "add", "kept", "--role", "trial", status=4)
    assert Remote(daemon).request("GET", "/v1/status", None, revoked).json["writable"]
    daemon.tare("token", "rm", "revoked")
    daemon.tare("token", "rm", "revoked", status=3)
    for _ in range(2):
        remote = Remote(daemon)
        assert remote.request("GET", "/v1/lab", None, revoked).status == 401
        assert remote.request("GET", "/v1/lab", None, kept).status == 200
        daemon.kill()
        daemon.start()
    assert [token["name"] for token in daemon.tare_json("token", "list")] == ["kept"]
    secret = kept["Authorization"].split()[1].encode()
    assert secret not in daemon.request("GET", "/v1/tokens").body
    for file in (daemon.log, *daemon.state.glob("*.db*")):
        assert secret not in file.read_bytes()


def test_a_token_that_is_revoked_during_its_upload_starts_nothing(start_daemon, scratch):
    daemon = start_daemon("--listen", "127.0.0.1:0")
    add_held_unit(daemon, scratch, allow_upload=True)
    bearer = add_token(daemon, "ci", "write")["Authorization"]
    with Remote(daemon).connect() as client:
        client.sendall(f"POST {UPLOAD} HTTP/1.1\r\nHost: localhost\r\nAuthorization: {bearer}\r\n"
                       "Connection: close\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\n"
                       .encode())
        assert b" 100 " in client.recv(999)
        daemon.tare("token", "rm", "ci")
        client.sendall(b"x")
        assert b" 401 " in read_to_end(client)
    assert daemon.get("/v1/runs")["items"] == []


def test_a_trial_token_can_only_start_and_cancel_trials(start_daemon, scratch):
    daemon, remote = start_remote(start_daemon, scratch)
    add_held_unit(daemon, scratch, allow_upload=True)
    ci = add_token(daemon, "ci", "trial")
    real = daemon.post("/v1/units/u/runs", {})["id"]
    allowed = {"/v1/units/u/runs", UPLOAD, f"/v1/runs/{real}/gate"}
    for path, item in daemon.get("/v1/openapi.json")["paths"].items():
        path = re.sub(r"{\w+}", "u", path.replace("{id}", str(real)))
        for method in item.keys() - {"get", "parameters"} if path not in allowed else ():
            assert remote.request(method.upper(), path, {}, ci).status == 403, (method, path)
    for call in [("POST", "/v1/units/u/runs", {}), ("POST", UPLOAD, b"x"), ("GET", "/v1/lab", None),
                 ("POST", "/v1/units/u/runs", {"trial": True, "flash": "/image.elf"})]:
        assert remote.request(*call, ci).status == 403, call
    assert "hooks" not in remote.request("GET", "/v1/units/u", None, ci).json
    run = remote.request("POST", "/v1/units/u/runs", {"trial": True}, ci).json["id"]
    assert remote.request("POST", f"/v1/runs/{run}/cancel", None, ci).json["status"] == "cancelled"


def test_access_is_granted_on_the_unix_socket_alone(start_daemon, scratch):
    daemon, remote = start_remote(start_daemon, scratch)
    add_held_unit(daemon, scratch)
    for call in [("POST", "/v1/tokens", {"name": "a", "role": "write"}),
                 ("GET", "/v1/tokens", None), ("DELETE", "/v1/tokens/a", None),
                 ("PATCH", "/v1/units/u", {"allow_upload": True}),
                 ("PATCH", "/v1/units/u", {"probe": "/image.elf"}),
                 ("PUT", "/v1/lab", {"units": []}), ("POST", UPLOAD, b"x")]:
        assert remote.request(*call, BEARER).status == 403, call
    assert images_of(daemon) == []


def test_a_run_records_who_asked(start_daemon, scratch):
    daemon, remote = start_remote(start_daemon, scratch)
    named = remote.request("POST", "/v1/imports?board=a", table(9), add_token(daemon, "n", "write"))
    shared = remote.request("POST", "/v1/imports?board=b", table(9), BEARER)
    assert named.json["run"]["requested_by"] == "token:n"
    assert shared.json["run"]["requested_by"] == "token-file"
    assert import_table(daemon, 9)["requested_by"] == f"user:{getpass.getuser()}"
    assert "token:n" in daemon.tare("run", 1).stdout


@pytest.mark.parametrize("name, extension", [("../../$(x) y.HEX", ".hex"), ("a.sh", "")])
def test_the_daemon_names_an_image_and_keeps_it_as_long_as_its_run(daemon, scratch, name,
                                                                   extension):
    add_held_unit(daemon, scratch)
    image = random.Random(1).randbytes(2500000)
    run, cancelled = (daemon.post(f"{UPLOAD}?name={name.replace(' ', '%20')}", image)
                      for _ in range(2))
    assert run["request"] == {"name": name, "upload": {
        "bytes": len(image), "sha256": hashlib.sha256(image).hexdigest()}}
    daemon.post(f"/v1/runs/{cancelled['id']}/cancel", {})
    kept, = images_of(daemon)
    assert re.fullmatch(rf"image-\w{{6}}{extension}", kept.name)

    daemon.kill()
    (kept.parent / "image-stray").touch()
    assert images_of(daemon.start()) == [kept]
    (scratch / "gate").touch()
    assert str(kept) in daemon.finished(run["id"])["log"]
    assert (scratch / "flashed").read_bytes() == image
    wait_for(lambda: not images_of(daemon), "the image to go")


def test_an_image_that_is_empty_or_too_large_is_refused(daemon, scratch):
    add_held_unit(daemon, scratch, allow_upload=True)
    (scratch / "image").touch()
    assert "empty" in daemon.tare("calibrate", "u", "--flash", scratch / "image", status=2).stderr
    os.truncate(scratch / "image", (64 << 20) + 1)
    assert "64 MiB" in daemon.tare("calibrate", "u", "--flash", scratch / "image", status=1).stderr
    assert images_of(daemon) == daemon.get("/v1/runs")["items"] == []


def test_a_local_image_that_the_daemon_may_not_read_is_uploaded(scratch, spawn):
    """In user namespaces, the client is root and the daemon is not."""
    as_root, as_user = (["unshare", f"--map-user={n}", f"--map-group={n}"] for n in (0, 1))
    if subprocess.run([*as_user, "true"], capture_output=True).returncode:
        pytest.skip("no user namespaces here")
    daemon = Daemon(scratch / "state")
    spawn(*as_user, BIN / "tared", "--state", daemon.state)
    wait_for(lambda: daemon.tare("status", status=None).returncode == 0, "the daemon")
    add_held_unit(daemon, scratch)
    (scratch / "gate").touch()
    (scratch / "image").write_text("private")
    (scratch / "image").chmod(0)
    subprocess.run([*as_root, BIN / "tare", "--url", daemon.url, "calibrate", "u", "--flash",
                    scratch / "image"], capture_output=True)
    assert (scratch / "flashed").read_text() == "private"


def test_scheduled_runs_flash_the_units_probe(daemon, scratch):
    board = scratch / "board.elf"
    daemon.tare("unit", "add", "u", sim_link(board), "--origin", "simulator",
                "--hook", f'flash=cp "$TARE_IMAGE" {board}', "--probe", probe_image().name,
                "--calibrate-every", "7d", "--verify-every", "1", cwd=probe_image().parent)
    wait_for(lambda: daemon.get("/v1/units/u").get("last_run", 0) > 1, "a verification", 180)
    runs = [daemon.get(f"/v1/runs/{run}") for run in (1, 2)]
    assert [run["kind"] for run in runs] == ["calibrate", "verify"] and runs[0]["status"] == "done"
    runs[1] = wait_for(lambda: (run := daemon.get("/v1/runs/2"))["attempts"] and run, "its start")
    for run in runs:
        assert run["requested_by"] == "schedule" and run["request"]["flash"] == str(probe_image())
    assert "flash hook" in daemon.tare("unit", "set", "u", "--hook", "flash=", status=2).stderr


def test_a_calibration_schedule_repeats(daemon):
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT, "calibrate_every_s": 2})
    wait_for(lambda: daemon.get("/v1/units/u").get("last_run", 0) > 1, "a second run")
    first, second = daemon.get("/v1/runs/1"), daemon.get("/v1/runs/2")
    assert second["kind"] == "calibrate" and second["created_at"] > first["finished_at"]


def test_a_lab_file_makes_another_lab_alike_and_then_changes_nothing(daemon, start_daemon, scratch):
    add_held_unit(daemon, scratch, allow_upload=True, probe="/a b/é.elf", verify_every_s=3600)
    daemon.post("/v1/units", {"name": "a", "link": "tcp:127.0.0.1:1", "baud": 9600, "board": "b"})
    file = scratch / "lab.json"
    file.write_text(daemon.tare("lab", "export").stdout)
    other = start_daemon(state="other")
    other.post("/v1/units", {"name": "a", "link": "tcp:127.0.0.1:2", "hooks": {"reset": "true"}})
    other.post("/v1/units", {"name": "old", **FAILING_UNIT})
    before = other.get("/v1/units")

    planned = other.tare("lab", "apply", file, "--prune", "--dry-run").stdout.splitlines()
    assert planned[:3] == ["change a: link, board, baud, hooks", "add u", "remove old"]
    assert other.get("/v1/units") == before
    assert other.tare_json("lab", "apply", file)["unlisted"] == ["old"]
    assert other.tare("lab", "apply", file, "--prune").stdout == "remove old\n"
    assert other.tare("lab", "export").stdout == file.read_text()
    other.tare("unit", "set", "u", "--board", "found")
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert other.tare("lab", "apply", file, "--prune").stdout == "Nothing to change.\n"
    file.write_text(file.read_text("utf-8-sig"), encoding="utf-16")
    assert "save it as UTF-8" in other.tare("lab", "apply", file, status=2).stderr


def test_acknowledged_writes_survive_kills_and_leave_no_half(daemon, scratch):
    add_held_unit(daemon, scratch)
    held, chance, tokens, runs = daemon.get("/v1/lab")["units"], random.Random(3), set(), set()

    def write_until_killed():
        with contextlib.suppress(OSError, http.client.HTTPException):
            while True:
                name = f"n{chance.getrandbits(40)}"
                tokens.add(daemon.post("/v1/tokens", {"name": name, "role": "trial"})["name"])
                runs.add(daemon.post(UPLOAD, b"image" * 20000)["id"])
                units = [{**GOOD, "name": f"{name}-{n}"} for n in range(50)]
                daemon.request("PUT", "/v1/lab?prune=1", {"units": held + units})

    for _ in range(2):  # A third kill would fail the run that is under way.
        before = len(runs)
        writer = threading.Thread(target=write_until_killed)
        writer.start()
        wait_for(lambda: len(runs) > before + 2, "some writes")
        daemon.kill()
        writer.join()
        daemon.start()
        queued = {run["id"] for run in daemon.get("/v1/runs?limit=1000")["items"]}
        assert runs <= queued and len(images_of(daemon)) == len(queued)
        assert {image.stat().st_size for image in images_of(daemon)} == {100000}
        assert tokens <= {token["name"] for token in daemon.get("/v1/tokens")["items"]}
        names = [unit["name"] for unit in daemon.get("/v1/lab")["units"]]
        assert len(names) == 51 and len({name.split("-")[0] for name in names}) == 2
