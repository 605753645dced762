"""A run's error has the kind of its cause, whatever words the cause has put into it."""
import pytest

from lab import sim_link
from service import FAILING_UNIT

DECOY = "the flash hook is busy: cannot connect, permission denied, baud"
FAIL = f"echo {DECOY} >&2; false"


@pytest.mark.parametrize("settings, kind, hint", [
    ({"link": f"exec:{FAIL}"}, "command", "the link's command"),
    ({"link": f"exec:echo {DECOY}"}, "command", "the link's command"),
    ({"link": "serial:/dev/null/no such hook", "origin": "hardware"}, "port", "tare ports"),
    ({"hooks": {"acquire": FAIL}}, "acquire_hook", "tare unit set u --hook acquire="),
    ({"hooks": {"acquire": "echo tcp:no port"}}, "acquire_hook", "--hook acquire="),
    ({"hooks": {"reset": FAIL}}, "reset_hook", "--hook reset="),
    ({"link": sim_link(), "origin": "simulator", "board": "hook"}, "wrong_board", None),
], ids=lambda value: value if isinstance(value, str) and " " not in value else "")
def test_an_error_has_a_kind_and_a_hint(daemon, settings, kind, hint):
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT, **settings})
    run = daemon.run("u", quick=True)
    assert (run["status"], run["error_kind"]) == ("failed", kind)
    assert hint in run["hint"] if hint else "hint" not in run


def test_the_shell_and_the_doctor_give_the_hint(daemon):
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT, "link": f"exec:{FAIL}"})
    told = daemon.tare("calibrate", "u", status=1).stderr
    hint = daemon.get("/v1/runs/1")["hint"]
    assert hint in told
    assert hint in " ".join(daemon.tare("doctor", status=1).stdout.split())


def test_a_warning_has_a_kind(daemon):
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT, "hooks": {"release": FAIL}})
    run = daemon.run("u")
    assert run["warning_kinds"] == ["release_hook"] and DECOY in run["warnings"][0]
