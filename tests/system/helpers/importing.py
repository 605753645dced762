"""Shared by the tests of imports."""
import io
import tempfile
import zipfile
from pathlib import Path
from urllib.parse import urlencode

import pytest

from lab import ROOT, SHARED, Daemon

FIXTURES = ROOT / "tests" / "fixtures"


def daemon_for_module():
    """A fixture. Dry runs store nothing, so one daemon can serve many tests."""
    @pytest.fixture(scope="module")
    def fixture():
        with tempfile.TemporaryDirectory(prefix="tare-") as folder:
            daemon = Daemon(Path(folder) / "state").start()
            yield daemon
            daemon.stop()
    return fixture


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"{SHARED / name} is not there")
    return SHARED / name


def upload(daemon, data, **query):
    body = data.encode() if isinstance(data, str) else data
    return daemon.request("POST", "/v1/imports?" + urlencode(query), body)


def read(daemon, data, **query):
    reply = upload(daemon, data, dry_run=1, **query)
    assert reply.status == 200, reply.body
    return reply.json


def refusal(daemon, data, **query):
    reply = upload(daemon, data, **{"dry_run": 1, **query})
    assert reply.status in (400, 413, 422), reply.body
    return reply.json


def figures(report):
    """A (metric, count, min_ns, max_ns) for each series, a (name, rising, falling) for each
    channel."""
    return [(s["metric"], s.get("count"), s.get("min_ns"), s.get("max_ns"))
            for s in report["series"]] + \
        [(c["name"], c["rising"], c["falling"]) for c in report["channels"]]


def us(metric, count, least, most=None):
    return metric, count, round(least * 1000), round((least if most is None else most) * 1000)


def warned(report, words):
    return any(words in warning for warning in report["warnings"])


def session(metadata, chunks, version="2", compression=zipfile.ZIP_DEFLATED):
    """A sigrok session, with its members in the order of their names as text."""
    members = {"version": version, "metadata": "[device 1]\n" + metadata, **chunks}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        for name in sorted(members):
            archive.writestr(name, members[name])
    return packed.getvalue()
