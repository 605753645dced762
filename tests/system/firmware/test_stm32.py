"""The STM32Cube port, bare and under CMSIS-RTOS2, on stand-ins that round as the real ones do."""
import re
from functools import cache
from types import SimpleNamespace

import pytest

from lab import BUILD, ROOT
from rtos_builds import CORTEX_M3, MPS2, Project, assert_on_time, checks_of, median, waits_us

QEMU = MPS2.replace("shift=6", "shift=4")
BARE, RTOS = "-DRTOS=OFF", "-DRTOS=ON"
BUILD_IT = ("cmake", "--build", "build")
DIVIDES_EVERY_CLOCK = "#define TARE_PRECISE_HZ 1250000"


def configured(scratch, daemon, *options):
    project = Project(scratch, daemon, "stm32/application")
    project.run("cmake", "-B", "build", "-G", "Ninja", f"-DTare_DIR={BUILD}",
                "--toolchain", project.folder / CORTEX_M3, *options)
    return project


def output(project, letter="-"):
    loader = f"-device loader,addr=0x20100000,data={ord(letter)},data-len=1"
    return project.output(QEMU.replace("-kernel", f"{loader} -kernel"), "build/app")


def assert_never_early_across_changes(printed):
    late, _ = waits_us(printed, 25)
    assert {kind: each[0] for kind, each in late.items() if each[0] < 0} == {}
    assert checks_of(printed) == {}
    assert late.pop("afterwards")[-1] < 10
    # A change takes up to 1.7 ms at these clocks. The longest trial has two, 3 ms apart.
    assert len(late) == 8 and all(each[-1] < 6000 for each in late.values())


@pytest.fixture(scope="module")
def uncalibrated(tmp_path_factory):
    @cache
    def build(system, macro=""):
        project = configured(tmp_path_factory.mktemp("stm32"), SimpleNamespace(url=""), system,
                             "-DTARE_UNCALIBRATED=ON", "-DTARE_OFFLINE=ON")
        project.edit("main.h", "#define TARE_STM32_UART", f"{macro}\n#define TARE_STM32_UART")
        project.run(*BUILD_IT, "--target", "app")
        return project
    return build


@pytest.mark.parametrize("system", [BARE, RTOS])
def test_an_application_gets_its_pads_and_leads(scratch, daemon, system):
    project = configured(scratch, daemon, system)
    project.run(*BUILD_IT, "--target", "probe")
    found = project.calibrate(QEMU, "build/probe")
    assert not any(found["msec"].get("pad", {}).values())
    assert found["usec"]["build"]["facts"].items() >= {
        "os": "stm32cube", "os_version": "FW_F4_V0.1", "chip": "STM32F411RETx",
        "cpu_hz": "25000000", "counter_hz": "1000000", "counter_bits": "16",
        "kernel": "cmsis-rtos2" if system == RTOS else "none"}.items()
    recipes = daemon.get("/v1/boards/nucleo/clocks/usec/recipes")["constants"]["recipes"]
    assert [recipe["name"] for recipe in recipes] == ["Shell", "CMake"]

    project.run(*BUILD_IT)
    late, spun = waits_us(output(project), 25)
    for kind in "precise_sleep", "precise_set":
        assert_on_time(late[kind])
        assert median(spun[kind]) * 25 < 30  # A count of the timer is 1 us.
    assert late["HAL_Delay"][0] >= 0
    if system == RTOS:
        assert found["tick"]["pad"] == {"set": 1, "sleep": 1}
        assert late["osDelay"][0] >= 0 and late["osTimer"][0] >= 0

    project.edit("app.ioc", "HCLKFreq_Value=25000000", "HCLKFreq_Value=50000000")
    assert "cpu_hz: '50000000' here, '25000000' there" in project.run(*BUILD_IT, works=False)


@pytest.mark.parametrize("system", [BARE, RTOS])
def test_an_uncalibrated_build_learns_its_leads_and_is_never_early(uncalibrated, system):
    late, spun = waits_us(output(uncalibrated(system)), 25)
    for kind in "precise_sleep", "precise_set":
        assert_on_time(late[kind])
        assert late[kind][-1] < 50 and 0 < median(spun[kind]) * 25 < 50
    assert all(each[0] >= 0 for each in late.values()), "a padded call was early"


@pytest.mark.parametrize("system", [BARE, RTOS])
def test_a_wait_that_may_not_block_spins_and_keeps_the_mask(uncalibrated, system):
    printed = output(uncalibrated(system), "c")
    late, _ = waits_us(printed, 25)
    for kind in ["handler", "masked", "base_priority"] + ["locked"] * (system == RTOS):
        assert 0 <= late[kind][0] < 4, kind
    assert checks_of(printed) == {"primask": 1, "basepri": 0x80, "chain_cancelled": 1}


def test_terminated_sleepers_leak_nothing_and_spoil_no_later_sleep(uncalibrated):
    printed = output(uncalibrated(RTOS), "t")
    late, spun = waits_us(printed, 25)
    assert 0 <= late["survivor"][0] and median(late["survivor"]) < 2
    assert spun["survivor"][-1] * 25 < 100 and checks_of(printed)["semaphores"] == 8


def test_a_change_of_the_clock_or_the_timer_makes_no_wait_early(uncalibrated):
    late, _ = waits_us(output(uncalibrated(BARE), "s"), 25)
    for kind in "faster_clock", "prescaler", "period":
        assert 0 <= late[kind][0] < 250, kind
    assert 0 <= late["afterwards"][0] < 4


@pytest.mark.parametrize("system", [BARE, RTOS])
def test_no_wait_is_early_across_a_change_of_the_clock(uncalibrated, system):
    assert_never_early_across_changes(output(uncalibrated(system, DIVIDES_EVERY_CLOCK), "a"))


def test_a_vendored_folder_links_only_with_the_pages_option_and_then_follows_the_clock(scratch):
    project = Project(scratch, SimpleNamespace(url=""), "stm32/application")
    project.run("tare", "vendor", "stm32", "-o", "tare")
    project.edit("main.h", "#define TARE_STM32_UART",
                 f"{DIVIDES_EVERY_CLOCK}\n#define TARE_STM32_UART")
    runtime = ROOT / "firmware/ports/runtime"
    build = ("arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb", "-ffreestanding", "-nostdlib",
             "-O2", "-ffunction-sections", "-Wl,--gc-sections", "-I.", "-Itare", "-I../standin",
             f"-I{runtime}", f"-I{ROOT}/firmware/probe/uncalibrated", "-DTARE_MSEC_PAD_SLEEP=0",
             "-T../../freertos/application/memory.ld", f"-T{runtime}/sections.ld", "main.c",
             "trials.c", "../standin/hal.c", runtime / "runtime.c",
             *project.folder.glob("tare/*.c"), "-lgcc", "-o", "build/app")
    (project.folder / "build").mkdir()
    assert "__real_HAL_RCC_ClockConfig" in project.run(*build, works=False)

    option = re.search(r"-Wl,--wrap\S+", (ROOT / "docs/stm32.md").read_text())[0]
    project.run(*build, option)
    assert_never_early_across_changes(output(project, "a"))

    project.run(*build, option, "-flto", "-u", "memset", "-u", "memcpy")
    assert "with -fno-lto" in output(project, "a")


@pytest.mark.parametrize("system", [BARE, RTOS])
def test_a_lower_divider_of_the_bus_makes_no_later_wait_early(uncalibrated, system):
    late, _ = waits_us(output(uncalibrated(system, DIVIDES_EVERY_CLOCK), "b"), 25)
    assert 0 <= late["afterwards"][0] < 10


def test_an_absence_of_hours_is_counted_on_16_bits(uncalibrated):
    project = uncalibrated(BARE, "#define TARE_PRECISE_HZ 50000")
    assert checks_of(output(project, "h")) == {"missed": 2 * 3600 // 10}


@pytest.mark.parametrize("letter, macro, cause", [
    ("O", "", "after the timer's MX_TIMx_Init()"),
    ("B", "", "has no compare"),
    ("I", "", "enable the timer's interrupt"),
    ("E", "", "on its internal clock"),
    ("R", "", "a rate that divides the timer's clock"),
    ("-", "#define TARE_PRECISE_BITS 32", "fewer bits")])
def test_a_timer_that_cannot_keep_time_stops_the_start(uncalibrated, letter, macro, cause):
    project = uncalibrated(BARE, macro) if macro else uncalibrated(BARE)
    assert cause in output(project, letter)
