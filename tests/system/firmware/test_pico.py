"""The Pico port and `gen --format pico`, on a stand-in that rounds as the SDK does."""
import pytest

from lab import BUILD
from mock_lab import mock_fixture, profile  # noqa: F401
from rtos_builds import CORTEX_M3, PICO, Project, assert_on_time, checks_of, median, waits_us

WAKE_US, SDK_LEAD_US = 12, 6  # As in the stand-in.
KNOB = "PICO_TIME_SLEEP_OVERHEAD_ADJUST_US"


def test_an_application_gets_its_pad_and_both_leads(scratch, daemon):
    project = Project(scratch, daemon, "pico/application")
    project.build_probe()
    found = project.calibrate(PICO, "build/probe")["usec"]
    assert found["pad"] == {"set": 1, "sleep": 1}
    assert WAKE_US <= found["precise"]["lead"]["sleep"] <= 4 * WAKE_US
    assert found["build"]["facts"].items() >= {
        "os": "pico-sdk", "os_version": "0.1", "cpu_hz": "25000000", "runs_from": "ram",
        "info_sdk_lead_us": str(SDK_LEAD_US)}.items()

    daemon.tare("gen", "pico", "--format", "pico", "--allow", "emulator",
                "-o", project.folder / "tare_pico.cmake")
    project.run("cmake", "build")
    project.run("cmake", "--build", "build")
    late, _ = waits_us(project.output(PICO, "build/app"), 25)
    assert -1 < late["short"][0] < 0 <= late["padded"][0]
    assert median(late["sleep"]) < 1, "the default lead leaves it 6 us late"
    assert_on_time(late["precise_sleep"])
    assert_on_time(late["precise_set"])


def test_a_lead_is_measured_on_sleeps_that_block(scratch, daemon):
    project = Project(scratch, daemon, "pico/application")
    project.edit("../standin/sdk.c", f"WAKE_USEC {WAKE_US}", "WAKE_USEC 0")
    project.build_probe()
    precise = project.calibrate(PICO, "build/probe")["usec"]["precise"]
    assert precise["spin_ns"]["sleep"]["max"] <= precise["lead"]["sleep"] * 1000


def test_waits_learn_their_leads_and_work_in_every_context(scratch, daemon):
    project = Project(scratch, daemon, "pico/application")
    project.run("cmake", "-B", "build", "-G", "Ninja", f"-DTare_DIR={BUILD}",
                "--toolchain", project.folder / CORTEX_M3)
    project.run("cmake", "--build", "build", "--target", "contexts")
    output = project.output(PICO, "build/contexts")
    late, spun = waits_us(output, 25)
    for kind in "precise_sleep", "precise_set":
        assert_on_time(late[kind])
        assert median(spun[kind]) * 25 < 20  # A count of the system timer is 1 us.
    for kind in "handler", "masked", "base_priority":
        assert 0 <= late[kind][0] < 3, kind
    assert checks_of(output) == {
        "still_masked": 1, "turns_waited": 10, "chain_cancelled": 1, "missed": 3 * 3600 * 100}


def pico_profile(os="pico-sdk", tried=True):
    found = profile(pad={"set": 0, "sleep": 1}, precise={
        "lead": {"set": 5, "sleep": 9}, "cover": "p99", "tried": tried,
        "covers": {"max": {"set": 7, "sleep": 14, "share": 1}}})
    found["build"]["facts"]["os"] = os
    return found


@pytest.mark.parametrize("flags, lead", [([], 9), (["--cover", "max"], 14)])
def test_gen_gives_the_lead_of_a_sleep_and_names_the_pad(mock, flags, lead):
    mock.profiles = [pico_profile()]
    text = mock.gen("--format", "pico", *flags).stdout
    assert f"\nadd_compile_definitions({KNOB}={lead})\n" in text and "add 1 us" in text


@pytest.mark.parametrize("found", [profile(), pico_profile(os="riot"), pico_profile(tried=False)])
def test_gen_refuses_a_lead_that_is_not_the_sdks(mock, found):
    mock.profiles = [found]
    assert "Tare::port_pico" in mock.gen("--format", "pico", status=4).stderr
