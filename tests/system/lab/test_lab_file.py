"""The lab file: applying it, its faults and its size."""
import json
import re
from pathlib import Path

import pytest

from lab import UnixConnection
from service import FAILING_UNIT, Events

GOOD = {"name": "a", "link": "tcp:127.0.0.1:1"}
UNIT = json.dumps(GOOD)


@pytest.fixture
def start_measured(start_daemon):
    """A sanitizer would keep freed memory."""
    return lambda state: start_daemon(state=state, env={"ASAN_OPTIONS": "quarantine_size_mb=0"})


def peak_mb(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1000


def test_the_export_of_a_large_lab_applies_in_little_memory(start_measured, scratch):
    daemon, other = start_measured("one"), start_measured("other")
    longest = {"link": "exec:" + "\\" * 2000, "probe": "/" + "é" * 1000, "origin": "host",
               "hooks": dict.fromkeys(("acquire", "flash", "reset", "release"), "\x01" * 2047)}
    units = [{**GOOD, "name": f"u{n}", **(longest if n % 500 == 0 else {})} for n in range(15000)]
    events = Events(UnixConnection(daemon.socket))
    assert daemon.request("PUT", "/v1/lab", {"units": units}).status == 200
    with pytest.raises(Exception, match="IncompleteRead|ended without"):
        events.until("unit", name="u14999")  # A reader that misses events is disconnected.
    file = scratch / "lab.json"
    file.write_text(daemon.tare("lab", "export").stdout)
    assert file.stat().st_size > 3 << 20
    assert len(other.tare_json("lab", "apply", file)["changes"]) == len(units)
    assert other.tare("lab", "export").stdout == file.read_text()
    assert other.request("PUT", "/v1/lab?prune=1", {"units": []}).status == 200
    assert max(peak_mb(daemon), peak_mb(other)) < 120


def test_a_lab_file_past_the_limits_is_refused_in_little_memory(start_measured):
    daemon = start_measured("one")
    many = ",".join(f'{{"name":"u{n}"}}' for n in range(100001))
    nested = '{"name":[' + "[]," * 3000000 + "0]}"
    for units, cause in [(many, "100000 units"), (nested, "128 KiB")]:
        reply = daemon.request("PUT", "/v1/lab", f'{{"units":[{units}]}}'.encode())
        assert reply.status == 413 and cause in reply.json["detail"]
    assert peak_mb(daemon) < 120


@pytest.mark.parametrize("text, cause", [
    (f'{{"units": [{UNIT}, {{"name": "b", "link": "nowhere"}}]}}', "unit b: "),
    (f'{{"units": [{UNIT}, {{"name": "b", "bauds": 1}}]}}', "bauds"),
    (f'{{"units": [{UNIT}, {UNIT}]}}', "listed twice"), (f'{{"units": [{UNIT}, 7]}}', "number 2"),
    (f'{{"units": [{UNIT}], "version": 2}}', "upgrade"), ('{"units": [], "unix": 1}', "unix"),
    ("{}", '"units"'), (f"[{UNIT}]", '"units"'), ('{"units": {}}', '"units"'), ("", "JSON"),
    (f'{{"units": [\n{UNIT},\n]}}', "line 3"), (f'{{"units": [\n{UNIT}\n{UNIT}]}}', "line 3"),
    (f'{{"units": [\n{UNIT},\n{{"name":\n"b",}}]}}', "line 4"), (f'{{"units": [{UNIT}', "']'"),
    (f'{{"units": [{UNIT}]', "'}'"), (f'{{"units": [{UNIT}]}}}}', "end of the file"),
    ('{"units": [], "units": []}', "key"), ('{"units" []}', "':'"), ('{"units": [],}', "JSON")])
def test_a_wrong_lab_file_names_its_fault_and_changes_nothing(daemon, scratch, text, cause):
    unit = daemon.post("/v1/units", {"name": "old", **FAILING_UNIT})
    (scratch / "lab.json").write_text(text)
    said = daemon.tare("lab", "apply", scratch / "lab.json", "--prune", status=2)
    assert cause in said.stderr and daemon.get("/v1/units")["items"] == [unit]
