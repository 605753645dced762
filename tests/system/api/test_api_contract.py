"""Real replies, held to schema/openapi.json."""
import json
import re
import subprocess

import jsonschema

from lab import ROOT, UnixConnection, probe_image, sim_link
from service import Events, table

DOCUMENT = json.loads((ROOT / "schema/openapi.json").read_text())
PROFILE_SCHEMA = json.loads((ROOT / "schema/profile.schema.json").read_text())
EVENT_SCHEMAS = {"run": "Run", "unit": "Unit", "profile": "Profile", "health": "Profile"}


def closed(schema):
    """The document lets replies grow. Here a key that it does not know is a fault."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    extra = {"additionalProperties": False} if schema.get("type") == "object" and \
        "properties" in schema else {}
    return {**extra, **{key: closed(value) for key, value in schema.items()}}


def validate(value, schema):
    base = "https://tare.invalid/v1/"
    resolver = jsonschema.RefResolver(base + "openapi.json", closed(DOCUMENT),
                                      {base + "profile.schema.json": PROFILE_SCHEMA})
    jsonschema.Draft202012Validator(closed(schema), resolver=resolver).validate(value)


class Contract:
    def __init__(self, daemon):
        self.daemon = daemon
        self.untried = {(method.upper(), path, status)
                        for path, item in DOCUMENT["paths"].items() for method in item
                        if method != "parameters" for status in item[method]["responses"]
                        if status != "default"}

    def __call__(self, method, url, status, body=None, headers=None):
        reply = self.daemon.request(method, url, body, headers)
        assert reply.status == status, reply.body
        path, = (path for path in DOCUMENT["paths"]
                 if re.fullmatch(re.sub(r"{\w+}", "[^/]+", path), url.split("?")[0]))
        operation = DOCUMENT["paths"][path][method.lower()]
        self.untried.discard((method, path, str(status)))
        if status >= 400:
            response = DOCUMENT["components"]["responses"]["Problem"]
        else:
            response = operation["responses"][str(status)]
            if isinstance(body, dict):
                validate(body, operation["requestBody"]["content"]["application/json"]["schema"])
        if "content" not in response:
            assert reply.body == b""
        elif schema := response["content"][reply.headers.get_content_type()].get("schema"):
            validate(reply.json, schema)
        return reply


def try_units_and_runs(call, events, gate):
    hold = f"echo taken >&2; until [ -e {gate} ]; do sleep 0.05; done"
    call("POST", "/v1/units", 201, {"name": "m", "link": sim_link(), "origin": "simulator",
                                    "hooks": {"acquire": hold}})
    call("PATCH", "/v1/units/m", 200, {"verify_every_s": 86400, "baud": 115200})
    run = call("POST", "/v1/units/m/runs", 202, {"quick": True, "clock": "usec"}).json["id"]
    waiting = call("POST", "/v1/units/m/runs", 202, {"kind": "verify", "adjust": {"set": 1}})
    call("POST", f"/v1/runs/{waiting.json['id']}/cancel", 200)
    call("GET", "/v1/runs", 200)
    gate.touch()
    seen = events.until("run", id=run, status="done")
    assert {"unit", "profile"} <= {name for name, _ in seen}
    assert any("progress" in data for _, data in seen)
    for name, data in seen:
        validate(data, {"$ref": f"#/components/schemas/{EVENT_SCHEMAS[name]}"})
    assert "taken" in call("GET", f"/v1/runs/{run}", 200).json["log"]
    call("GET", f"/v1/runs/{run}/samples?limit=3", 200)
    call("GET", f"/v1/runs/{run}/samples?format=csv", 200)
    assert call("GET", "/v1/units?runs=1", 200).json["items"][0]["last"]["status"] == "cancelled"
    assert call("GET", "/v1/units/m", 200).json["board"] == "atmega2560"
    call("DELETE", "/v1/units/m", 204)
    call("GET", "/v1/units/m", 404)


def try_profiles(call):
    clock = "/v1/boards/atmega2560/clocks/usec"
    etag = call("GET", f"{clock}/profile", 200).headers["ETag"]
    call("GET", f"{clock}/profile", 304, headers={"If-None-Match": etag})
    call("PUT", f"{clock}/pin", 200, {"revision": 1})
    call("DELETE", f"{clock}/pin", 200)
    call("POST", "/v1/boards/atmega2560/accept", 200, {"clock": "usec"})
    assert call("GET", f"{clock}/verdict?adjust.set=900", 200).json["stale"]
    for path in (f"{clock}/history", f"{clock}/recipes?url=http://lab:8470",
                 "/v1/boards", "/v1/boards/atmega2560"):
        call("GET", path, 200)


def try_imports(call):
    assert call("POST", "/v1/imports", 422, table(9)).json["needs"] == "board"
    run = call("POST", "/v1/imports?board=uno&name=t.csv", 201, table(9)).json["run"]["id"]
    call("POST", "/v1/imports?dry_run=1", 200, table(9))
    call("GET", f"/v1/runs/{run}/original", 200)
    call("PUT", f"/v1/runs/{run}/retraction", 200)
    call("DELETE", f"/v1/runs/{run}/retraction", 200)
    call("PUT", "/v1/units/m/retraction", 200)
    call("DELETE", "/v1/units/m/retraction", 200)


def try_sharing(call, daemon):
    call("POST", "/v1/tokens", 201, {"name": "ci", "role": "trial"})
    call("GET", "/v1/tokens", 200)
    call("DELETE", "/v1/tokens/ci", 204)
    unit = {"name": "t", "link": sim_link(), "origin": "simulator", "hooks": {"flash": ":"},
            "probe": str(probe_image()), "allow_upload": True}
    call("PUT", "/v1/lab", 200, {"version": 1, "units": [unit]})
    call("PUT", "/v1/lab?dry_run=1", 200, {"units": [{**unit, "calibrate_every_s": 60}]})
    call("GET", "/v1/lab", 200)
    run = call("POST", "/v1/units/t/uploads?trial=1&quick=1&clock=usec&name=p.elf", 202,
               probe_image().read_bytes()).json["id"]
    daemon.finished(run)
    gate = call("POST", f"/v1/runs/{run}/gate", 200, {"max_increase_percent": 50})
    assert gate.json["outcome"] == "passed"
    call("POST", "/v1/imports", 201, call("GET", "/v1/boards/uno/export", 200).body)


def test_every_documented_reply_is_as_the_document_says(daemon, scratch):
    call = Contract(daemon)
    try_units_and_runs(call, Events(UnixConnection(daemon.socket)), scratch / "gate")
    call.untried.remove(("GET", "/v1/events", "200"))
    try_profiles(call)
    try_imports(call)
    try_sharing(call, daemon)
    call("GET", "/v1/status", 200)
    call("GET", "/v1/ports", 200)
    call("POST", "/v1/backups", 201, {"path": str(scratch / "copy.db")})
    assert call("GET", "/v1/openapi.json", 200).json == DOCUMENT
    assert call("GET", "/v1/profile.schema.json", 200).json == PROFILE_SCHEMA

    metrics = call("GET", "/metrics", 200).body
    subprocess.run(["promtool", "check", "metrics"], input=metrics, check=True)
    assert re.search(rb'tare_profile_health{board="atmega2560",.*health="ok"} 1\n', metrics)
    assert not call.untried


def test_every_route_is_documented():
    source = (ROOT / "daemon/api/routes.c").read_text()
    clock = re.search(r'#define CLOCK "(.*)"', source)[1]
    routes = {(method.lower(), (clock if prefix else "") + path)
              for method, prefix, path in re.findall(r'{"([A-Z]+)", (CLOCK )?"(/[^"]*)"', source)}
    assert routes == {(method, path) for path, item in DOCUMENT["paths"].items()
                      for method in item if method != "parameters"}


def test_the_manual_lists_each_route_with_the_rights_that_the_daemon_asks():
    subprocess.run([ROOT / "schema/api_table.py", "--check"], check=True)
    source = (ROOT / "daemon/api/routes.c").read_text()
    source = source.replace('CLOCK "', '"/v1/boards/{board}/clocks/{clock}')
    words = {"READ": "", "TRY": "trial", "WRITE": "token", "ADMINISTER": "socket"}
    served = {(method, path, words[right]) for method, path, right in
              re.findall(r'{"(\w+)", "(\S+)", TARE_MAY_(\w+)', source)}
    listed = re.findall(r"(?m)^\| `([A-Z]+) (\S+)` \| (\w*) \|", (ROOT / "docs/api.md").read_text())
    assert served and served == set(listed)
