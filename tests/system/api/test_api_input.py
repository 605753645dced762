"""Units, runs and profiles through the API, with good input and with bad."""
from lab import UnixConnection
from service import FAILING_UNIT, PROFILE, Events, connect, import_table, read_to_end, walk

UNIT = {"name": "u", **FAILING_UNIT}
WRONG = [
    ("POST", "/v1/units", b'{"name": ', 400, "JSON"),
    ("POST", "/v1/units", b"[]", 400, "object"),
    ("POST", "/v1/units", b'{"name": "a\\u0000b"}', 400, ""),
    ("POST", "/v1/units", b'{"name": "\xff"}', 400, "UTF-8"),
    ("POST", "/v1/units", b'{"hooks":' + b"[" * 20000, 400, ""),
    ("POST", "/v1/units", b" " * 65537, 413, "65536"),
    ("POST", "/v1/units", iter([b" " * 40000] * 3), 413, "65536"),
    ("POST", "/v1/units", {}, 422, "name"),
    ("POST", "/v1/units", {**UNIT, "name": "x'; DROP TABLE units; --"}, 422, "not a unit name"),
    ("POST", "/v1/units", {**UNIT, "board": "../b"}, 422, "not a board name"),
    ("POST", "/v1/units", {**UNIT, "baud": 1.5}, 422, "baud"),
    ("POST", "/v1/units", {**UNIT, "buad": 9600}, 422, "buad"),
    ("POST", "/v1/units", {**UNIT, "origin": "moon"}, 422, "not an origin"),
    ("POST", "/v1/units", {**UNIT, "hooks": {"boot": "x"}}, 422, "boot"),
    ("POST", "/v1/units", {**UNIT, "link": "pigeon:1"}, 422, "pigeon"),
    ("POST", "/v1/units", {"name": "v", "link": "exec:true"}, 422, "needs an origin"),
    ("POST", "/v1/units", UNIT, 409, "already"),
    ("PATCH", "/v1/units/u", {"name": "v"}, 422, "renamed"),
    ("POST", "/v1/units/nobody/runs", {}, 404, "nobody"),
    ("POST", "/v1/units/u/runs", {"kind": "import"}, 422, "kind"),
    ("POST", "/v1/units/u/runs", {"marker": True}, 422, "verify"),
    ("POST", "/v1/units/u/runs", {"kind": "verify", "adjust": {"set": -1}}, 422, "set"),
    ("POST", "/v1/units/u/runs", {"flash": "image.elf"}, 422, "absolute"),
    ("POST", "/v1/units/u/runs", {"flash": "/image.elf"}, 422, "no flash hook"),
    ("POST", "/v1/units/u/runs?quick=1", {}, 400, "quick"),
    ("POST", "/v1/runs/7/cancel", None, 404, "no run 7"),
    ("PUT", "/v1/boards/b/clocks/c/pin", {"revision": 1}, 404, "revision 1"),
    ("PUT", "/v1/units", {}, 405, "GET, POST"),
    ("GET", "/v1/units/u%2Fruns", None, 400, "encoded"),
    ("GET", "/v1/runs?unit=u%00x", None, 400, "encoded"),
    ("GET", "/v1/units/%FF%1B", None, 400, "not a unit name"),
    ("GET", "/v1/units/" + "u" * 64, None, 400, "not a unit name"),
    ("GET", "/v1/units/", None, 404, "openapi"),
    ("GET", "/v1/runs/99999999999999999999", None, 400, "number"),
    ("GET", "/v1/runs?limit=0", None, 400, "limit"),
    ("GET", "/v1/runs?cursor=x", None, 400, "cursor"),
    ("GET", "/v1/runs?status=lost", None, 400, "status"),
    ("GET", PROFILE + "?origin=moon", None, 400, "origin"),
    ("GET", PROFILE, None, 404, "uno has no profile"),
    ("GET", "/v1/boards/uno/clocks/usec/history", None, 404, "uno has no profile"),
    ("GET", "/v1/boards/uno", None, 404, "uno has no profile"),
]


def test_wrong_input_gets_a_problem_that_names_the_cause_and_changes_nothing(daemon):
    unit = daemon.post("/v1/units", UNIT)
    for method, path, body, status, cause in WRONG:
        reply = daemon.request(method, path, body)
        assert (reply.status, reply.json["status"]) == (status, status), (path, reply.body)
        assert reply.headers["Content-Type"] == "application/problem+json"
        assert cause in reply.json["detail"]
    assert daemon.get("/v1/units")["items"] == [unit]
    assert daemon.get("/v1/runs")["items"] == []

    # Newer versions of libmicrohttpd answer this one themselves, as all do the next.
    assert daemon.request("GET", "/v1/units/u%00x").status == 400
    with connect(daemon) as client:
        client.sendall(b"GET /v1/status HTTP/1.1\r\nHost: x\r\nX: " + b"x" * 40000 + b"\r\n\r\n")
        assert read_to_end(client).startswith(b"HTTP/1.1 431")


def test_a_patch_changes_what_it_names_and_null_resets(daemon):
    hook = "echo \"it's\"\necho '; --' µ"
    before = daemon.post("/v1/units", {**UNIT, "baud": 9600, "hook_timeout_s": 5,
                                       "hooks": {"reset": hook, "flash": "x"}})
    assert daemon.request("PATCH", "/v1/units/u", before).json == before
    after = daemon.request("PATCH", "/v1/units/u",
                           {"hooks": {"flash": None}, "hook_timeout_s": None, "board": "uno"}).json
    assert after == {**before, "hooks": {"reset": hook}, "hook_timeout_s": 120, "board": "uno"}
    assert daemon.request("PATCH", "/v1/units/u", {"origin": None}).status == 422
    moved = daemon.request("PATCH", "/v1/units/u", {"link": "usb:2341:0042", "origin": None})
    assert moved.json["origin"] == "hardware"


def test_a_unit_in_use_stays_until_its_run_is_cancelled(daemon):
    events = Events(UnixConnection(daemon.socket))
    daemon.post("/v1/units", {**UNIT, "link": "exec:sleep 600"})
    run = daemon.post("/v1/units/u/runs", None)["id"]
    events.until("run", status="running")
    assert daemon.get("/v1/units/u")["state"] == "running"
    assert daemon.request("DELETE", "/v1/units/u").status == 409
    assert daemon.request("PATCH", "/v1/units/u", {"baud": 1}).status == 409
    assert daemon.post(f"/v1/runs/{run}/cancel", None)["status"] == "cancelled"
    assert daemon.request("POST", f"/v1/runs/{run}/cancel").status == 409
    assert daemon.request("DELETE", "/v1/units/u").status == 204
    events.until("unit", name="u", removed=True)
    assert daemon.get(f"/v1/runs/{run}")["unit"] == "u"


def test_pages_hold_each_item_once(daemon):
    names = [f"n{number}" for number in range(6)]
    for name in reversed(names):
        daemon.post("/v1/units", {**UNIT, "name": name})
        import_table(daemon, 9, name)
    runs = [import_table(daemon, 20 + number, "n0")["id"] for number in range(3)]
    for limit in (1, 3, 4, 6):
        assert [unit["name"] for unit in walk(daemon, "/v1/units", limit)] == names
        assert [board["name"] for board in walk(daemon, "/v1/boards", limit)] == names
        assert [run["id"] for run in walk(daemon, "/v1/runs?board=n0&status=done", limit)] == \
            [*reversed(runs), 6]
        history = walk(daemon, "/v1/boards/n0/clocks/usec/history", limit)
        assert [profile["revision"] for profile in history] == [4, 3, 2, 1]
    assert daemon.get("/v1/units?limit=6")["next"] is None


def test_a_profile_is_never_served_stale(daemon):
    def revision(query=""):
        return daemon.get(PROFILE + query)["revision"]

    for number in range(1, 4):
        import_table(daemon, 10 * number)
        assert (revision(), revision(), revision("?revision=1")) == (number, number, 1)
    etag = daemon.request("GET", PROFILE).headers["ETag"]
    assert daemon.request("GET", PROFILE, headers={"If-None-Match": f'"x", W/{etag}'}).status == 304
    assert daemon.request("HEAD", PROFILE).headers["ETag"] == etag

    pin = PROFILE.replace("profile", "pin")
    daemon.request("PUT", pin, {"revision": 1})
    assert daemon.request("GET", PROFILE, headers={"If-None-Match": etag}).json["revision"] == 1
    assert daemon.get(PROFILE + "?revision=1")["pinned"]
    daemon.request("PUT", pin, {"revision": 2})
    assert not daemon.get(PROFILE + "?revision=1")["pinned"]
    daemon.request("DELETE", pin + "?build=unknown")
    assert daemon.request("GET", PROFILE).headers["ETag"] == etag
    for query in ("?revision=4", "?build=12345678", "?origin=emulator"):
        assert daemon.request("GET", PROFILE + query).status == 404


def test_one_connection_serves_many_requests_and_outlives_a_refusal(daemon):
    import_table(daemon, 9)
    etag = daemon.request("GET", PROFILE).headers["ETag"]
    heads = [f"GET {PROFILE} HTTP/1.1", "GET /nothing HTTP/1.1", "GET /v1/units HTTP/1.1",
             f"GET {PROFILE} HTTP/1.1\r\nIf-None-Match: {etag}",
             f"GET {PROFILE} HTTP/1.1\r\nConnection: close"]
    with connect(daemon) as client:
        client.sendall("".join(f"{head}\r\nHost: x\r\n\r\n" for head in heads).encode())
        replies = read_to_end(client).split(b"HTTP/1.1 ")[1:]
    assert [int(reply[:3]) for reply in replies] == [200, 404, 200, 304, 200]
    assert replies[3].endswith(b"\r\n\r\n")
