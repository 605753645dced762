"""POST /v1/imports: stored whole and once, or not at all."""
import csv
import http.client
import io
import random
import time
from concurrent.futures import ThreadPoolExecutor

from lab import sim_link, wait_for
from service import PROFILE, connect, import_table, metric, read_to_end, sql, table, walk

STORE = "/v1/imports?board=uno&clock=usec"
LARGE = table(9) + (b" " * 999 + b"\n") * 9500  # Over one transaction's worth of chunks.


def head(length, *extra):
    lines = [f"POST {STORE} HTTP/1.1", "Host: x", f"Content-Length: {length}", *extra]
    return "".join(line + "\r\n" for line in lines).encode() + b"\r\n"


def test_the_original_and_the_samples_come_back(daemon):
    rows = 9000
    run = import_table(daemon, 9, rows=rows)
    assert (run["kind"], run["status"]) == ("import", "done")
    assert daemon.get(PROFILE)["status"] == "unverified"
    assert daemon.request("GET", f"/v1/runs/{run['id']}/original").body == table(9, rows)

    samples = f"/v1/runs/{run['id']}/samples"
    expected = [9000 + row % 3 * 1000 for row in range(rows)]
    assert [late for item in walk(daemon, samples, 2) for late in item["late_ns"]] == expected
    text = daemon.request("GET", samples + "?format=csv").body.decode()
    assert [int(row["late_ns"]) for row in csv.DictReader(io.StringIO(text))] == expected


def test_labels_stay_text_in_a_spreadsheet(daemon):
    run = import_table(daemon, 9)["id"]
    sql(daemon.state / "tare.db", "UPDATE series SET metric = '=1+1', condition = 'a,\"b'")
    text = daemon.request("GET", f"/v1/runs/{run}/samples?format=csv").body.decode()
    row = next(csv.DictReader(io.StringIO(text)))
    assert (row["metric"], row["condition"]) == ("'=1+1", 'a,"b')


def test_the_same_file_makes_one_run_even_when_it_arrives_twice_at_once(daemon):
    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(lambda name: daemon.post(f"{STORE}&name={name}", LARGE), "ab"))
    assert sorted(report["duplicate"] for report in reports) == [False, True]
    assert [report["run"]["id"] for report in reports] == [1, 1]
    assert sql(daemon.state / "tare.db", "SELECT sum(length(bytes)) FROM chunks") == [(len(LARGE),)]
    assert daemon.request("GET", "/v1/runs/1/original").body == LARGE

    assert import_table(daemon, 9)["id"] == import_table(daemon, 9)["id"] == 2
    assert import_table(daemon, 9, board="mega")["id"] == 3


def test_a_dry_run_and_a_refusal_store_nothing(daemon):
    report = daemon.post("/v1/imports?dry_run=1", table(9))
    assert report["series"][0]["min_ns"] == 9000 and "run" not in report
    for path, body, status, cause in [(STORE + "&dryrun=1", table(9), 400, "dryrun"),
                                      (STORE + "&request_ns=-1", table(9), 400, "request_ns"),
                                      (STORE + "&run=5", table(9), 404, "no run 5"),
                                      (STORE, b"Dear diary\n", 422, "cyclictest"),
                                      (STORE, b"", 422, "empty")]:
        reply = daemon.request("POST", path, body)
        assert reply.status == status and cause in reply.json["detail"], reply.body
    assert daemon.get("/v1/runs")["items"] == []
    assert sql(daemon.state / "tare.db", "SELECT * FROM originals") == []


def test_a_file_over_the_limit_is_refused_before_it_is_sent(daemon):
    for extra in ([], ["Expect: 100-continue"]):
        with connect(daemon) as client:
            client.sendall(head((8 << 30) + 1, *extra))
            reply = read_to_end(client)
        assert reply.startswith(b"HTTP/1.1 413") and b"8 GiB" in reply


def test_an_upload_that_breaks_off_leaves_nothing_and_holds_up_nobody(daemon):
    files = metric(daemon, "process_open_fds")
    with connect(daemon) as client:
        client.sendall(head(len(LARGE)) + LARGE[:3000000])
        assert import_table(daemon, 20)["id"] == 1
    wait_for(lambda: metric(daemon, "process_open_fds") <= files, "the upload to be dropped")
    assert len(daemon.get("/v1/runs")["items"]) == 1

    with connect(daemon) as client:
        client.sendall(head(len(LARGE)) + LARGE[:3000000])
        daemon.stop()
    assert [path.name for path in daemon.state.iterdir()] == ["tare.db"]


def test_chunks_that_a_crash_left_are_cleared_at_the_next_start(daemon):
    import_table(daemon, 9)
    daemon.kill()
    database = daemon.state / "tare.db"
    sql(database, "INSERT INTO originals (id, size) VALUES (9, 1)")
    sql(database, "INSERT INTO chunks (original, start, bytes) VALUES (9, 0, x'00')")
    daemon.start().stop()
    assert sql(database, "SELECT original FROM chunks") == [(1,)]


def test_a_kill_at_any_moment_leaves_each_file_whole_or_absent(daemon):
    moments = random.Random(5)
    files, acknowledged = {}, set()

    def keep_importing():
        while True:
            name = str(len(files))
            files[name] = table(len(files)) + LARGE[-1500000:]
            daemon.post(f"{STORE}&name={name}", files[name])
            acknowledged.add(name)

    for _ in range(4):
        with ThreadPoolExecutor() as pool:
            before, importing = len(acknowledged), pool.submit(keep_importing)
            wait_for(lambda: len(acknowledged) > before or importing.done(), "an import")
            time.sleep(moments.uniform(0, 0.1))
            daemon.kill()
        assert isinstance(importing.exception(), (OSError, http.client.HTTPException))
        daemon.start()
    runs = {run["request"]["name"]: run["id"] for run in walk(daemon, "/v1/runs?status=done", 100)}
    assert acknowledged <= set(runs) and daemon.get(PROFILE)["revision"] == len(runs)
    for name, run in runs.items():
        assert daemon.request("GET", f"/v1/runs/{run}/original").body == files[name]
    assert sql(daemon.state / "tare.db", "PRAGMA integrity_check") == [("ok",)]


def test_a_capture_of_a_marker_run_becomes_the_reference(daemon, scratch):
    capture = scratch / "pin.vcd"
    daemon.post("/v1/units", {"name": "m", "link": sim_link(), "origin": "simulator"})
    calibration = daemon.run("m", clock="usec", quick=True)
    daemon.request("PATCH", "/v1/units/m", {"link": f"{sim_link()} --vcd {capture}"})
    marker = daemon.run("m", kind="verify", marker=True, quick=True)

    def pair(query):
        return daemon.request("POST", f"/v1/imports?{query}", capture.read_bytes())
    assert "did not pulse" in pair(f"run={calibration['id']}").json["detail"]
    assert "atmega2560" in pair(f"run={marker['id']}&board=uno").json["detail"]
    reply = pair(f"run={marker['id']}")
    assert reply.status == 201, reply.body
    profile = daemon.get("/v1/boards/atmega2560/clocks/usec/profile")
    assert (profile["run"], profile["status"], profile["origin"]) == \
        (reply.json["run"]["id"], "verified", "simulator")
    assert profile["verification"]["reference"] == "pin" and profile["spread"]["units"] == 1
