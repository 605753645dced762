"""What a caller sees without a write token, in a lab that is full of secrets."""
import getpass
import itertools
import json
import re

import pytest

from lab import SIM, probe_image, sim_link
from service import (BEARER, FAILING_UNIT, PROFILE, Events, add_token, import_table, sql,
                     start_remote, table)

MARK = "s3cret"
QUERIES = ["", "?runs=1&format=csv&trial=1", "?revision=1&failed=1&limit=1"]


def fill(daemon, remote, folder):
    folder.mkdir()
    (folder / "probe.elf").write_bytes(probe_image().read_bytes())
    (folder / "file").touch()
    fail = f"echo {MARK}; echo {MARK} >&2; false"
    units = {
        "good": {"link": sim_link(folder / "probe.elf"), "origin": "simulator",
                 "probe": f"{folder}/probe.elf",
                 "hooks": {"flash": f"echo {MARK}", "release": fail}},
        "command": {**FAILING_UNIT, "link": f"exec:{fail}"},
        "chatter": {**FAILING_UNIT, "link": f"exec:echo {MARK}; echo {MARK} >&2"},
        "port": {"link": f"serial:{folder}/file"},
        "printed": {"hooks": {"acquire": f"echo tcp:{MARK}"}},
        **{hook: {**FAILING_UNIT, "hooks": {hook: fail}} for hook in ("acquire", "flash", "reset")}}
    for name, settings in units.items():
        daemon.post("/v1/units", {"name": name, **settings})
        flash = {"flash": f"{folder}/probe.elf"} if name in ("good", "flash") else {}
        daemon.run(name, quick=True, clock="usec", **flash)
    daemon.finished(daemon.post(f"/v1/units/flash/uploads?trial=1&name={MARK}.elf", b"x")["id"])
    for role in "trial", "write":
        token = add_token(daemon, f"{MARK}-{role}", role)
        run = remote.request("POST", "/v1/units/reset/runs", {"trial": True}, token).json
        daemon.finished(run["id"])
    file = f"# {MARK}\n".encode() + table(9) + f"1000,{MARK}\n".encode() + table(9)[23:]
    for body in file, table(20):
        run = remote.request("POST", f"/v1/imports?board=uno&name={MARK}.csv", body, token).json
    assert remote.request("PUT", f"/v1/runs/{run['run']['id']}/retraction", {}, token).status == 200
    for board in "uno", "atmega2560":
        pin = f"/v1/boards/{board}/clocks/usec/pin"
        assert remote.request("PUT", pin, {"revision": 1}, token).status == 200
    return {"unit": list(units), "board": ["uno", "atmega2560"], "clock": ["usec"],
            "id": range(1, run["run"]["id"] + 1), "token": ["ci"]}


def every_request(document, values):
    """A placeholder that `values` lacks is an error, so no new route goes untried."""
    for path, item in document["paths"].items():
        names = re.findall(r"{(\w+)}", path)
        for method, chosen, query in itertools.product(
                item.keys() - {"parameters"}, itertools.product(*map(values.__getitem__, names)),
                QUERIES):
            if path != "/v1/events":
                yield method.upper(), path.format(**dict(zip(names, chosen))) + query


def test_no_route_gives_a_secret_to_a_reader_or_a_trial_token(start_daemon, scratch):
    daemon, remote = start_remote(start_daemon, scratch)
    callers = [{}, add_token(daemon, "ci", "trial")]
    streams = [Events(remote.connection(), caller) for caller in (*callers, BEARER)]
    values = fill(daemon, remote, scratch / MARK)
    daemon.post("/v1/units", {"name": "last", **FAILING_UNIT})
    secrets = [MARK, str(scratch), str(SIM.parents[1]), f"user:{getpass.getuser()}"]

    def found(text):
        return {secret for secret in secrets if secret in text}

    heard = [found(json.dumps(stream.until("unit", name="last"))) for stream in streams]
    assert heard[:2] == [set(), set()] and MARK in heard[2]
    whole = set()
    for method, url in every_request(daemon.get("/v1/openapi.json"), values):
        if method == "GET":  # First, so that a cache could pass it on.
            whole |= found(remote.request(method, url, None, BEARER).body.decode())
        for caller in callers:
            reply = remote.request(method, url, None if method == "GET" else b"{}", caller)
            assert not found(f"{reply.headers}{reply.body}"), (method, url, reply.body)
    assert whole == set(secrets)

    def public(path):
        return remote.request("GET", path).json

    assert public("/v1/units/port")["link"] == "serial:"
    assert public("/v1/runs/1")["warnings"] == ["the release hook failed"]
    assert public("/v1/runs/2")["error"] == "the link's command ended"
    assert public("/v1/runs/7")["error"] == "the flash hook failed"
    assert "line 43 was dropped: …" in public(PROFILE)["warnings"]


def measured(reply):
    """Without who asked, the recipes' paths, and runs' warnings, which their results repeat."""
    return json.loads(reply.body, object_hook=lambda it: {
        key: value for key, value in it.items()
        if not key.endswith("_by") and key != "text"
        and not (key in ("warnings", "warning_kinds") and "attempts" in it)})


def test_all_that_was_measured_is_public(start_daemon, scratch):
    """If this fails for a new key, and the key can hold no secret, list it in public.c."""
    daemon, remote = start_remote(start_daemon, scratch)
    daemon.post("/v1/units", {"name": "u", "link": sim_link(), "origin": "simulator"})
    daemon.run("u", clock="usec")
    daemon.run("u", clock="usec", kind="verify", quick=True, adjust={"set": 500})
    daemon.post("/v1/imports?board=big", b"requested_ns,actual_ns\n1000,2000000000000000\n")
    values = {"board": ["atmega2560", "big"], "clock": ["usec"], "id": [1, 2, 3], "unit": [],
              "token": []}
    for method, url in every_request(daemon.get("/v1/openapi.json"), values):
        if "?" in url or not re.match("/v1/(boards|runs)", url) or url.endswith("original") or \
                (method != "GET" and not url.endswith("gate")):
            continue
        assert measured(remote.request(method, url)) == measured(daemon.request(method, url)), url


def test_a_trial_token_sees_why_its_own_run_failed(start_daemon, scratch):
    daemon, remote = start_remote(start_daemon, scratch)
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT, "hooks": {"reset": "echo why; false"}})
    own, other = add_token(daemon, "own", "trial"), add_token(daemon, "other", "trial")
    daemon.finished(remote.request("POST", "/v1/units/u/runs", {"trial": True}, own).json["id"])
    for path in "/v1/runs/1", "/v1/runs", "/v1/units?runs=1":
        assert b": why" in remote.request("GET", path, None, own).body
        assert b": why" not in remote.request("GET", path, None, other).body


def test_the_event_stream_of_a_revoked_token_ends(start_daemon, scratch):
    daemon, remote = start_remote(start_daemon, scratch)
    events = Events(remote.connection(), add_token(daemon, "gone", "write"))
    daemon.tare("token", "rm", "gone")
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT})
    with pytest.raises(Exception, match="IncompleteRead|ended without"):
        events.until("unit")


def test_a_fault_of_the_daemon_is_explained_only_to_writers(start_daemon, scratch):
    daemon, remote = start_remote(start_daemon, scratch)
    import_table(daemon, 9)
    sql(daemon.state / "tare.db", "UPDATE series SET crc32 = 1")
    told, withheld = (remote.request("GET", "/v1/runs/1/samples", None, caller)
                      for caller in (BEARER, {}))
    assert told.status == withheld.status == 500
    assert "its log says why" in withheld.json["detail"] != told.json["detail"]
