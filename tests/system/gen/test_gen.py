"""tare gen: which profile it takes, and what each format makes of it."""
import json
import re
import resource
import signal
import socket
import subprocess
from fractions import Fraction

import pytest

from conv_target import run_on
from lab import ROOT, tare
from mock_lab import mock_fixture, profile  # noqa: F401

NAMES = {"HZ": 10**6, "ADJUST_SET": 121, "ADJUST_SLEEP": 122, "ADJUST_CLOCK_START": 0,
         "PAD_SET": 0, "PAD_SLEEP": 0, "LEAD_SET": 2**32 - 1, "LEAD_SLEEP": 2**32 - 1,
         "FLOOR_SET": 169, "FLOOR_SLEEP": 306, "CPU_HZ": 16_000_000}
AWKWARD = {"id": "0badf00d", "facts": {"a": "*/ oops /* \u00e9 ??/", "b": "#[[ $(error x) \\"}}


def compile_c(mock, body, *flags, compiler="gcc -xc -std=c99"):
    return subprocess.run(
        [*compiler.split(), "-Wall", "-Wextra", "-pedantic", "-Wundef", "-Werror", "-fsyntax-only",
         *flags, "-"], input=f'#include "t.h"\n#include "t.h"\n{body}\n', cwd=mock.folder,
        text=True, capture_output=True)


def knobs(done):
    return dict(re.findall(r"^CONFIG_(\w+)=(\d+)$", done.stdout, re.M))


def test_floors_round_up_and_the_source_is_stated(mock):
    assert mock.constants() == NAMES
    assert "revision 1, build 2d4f73, verified, origin hardware" in mock.gen().stdout


def test_each_language_reads_the_values_whatever_the_facts_say(mock):
    mock.profiles = [profile(build=AWKWARD)]
    for form, name in ("c", "t.h"), ("cmake", "t.cmake"), ("make", "t.mk"):
        mock.gen("--format", form, "-o", name, "--conv=nominal" if form == "c" else "--lone")
    for compiler in "gcc -xc -std=c99", "g++ -xc++ -std=c++11":
        body = "extern char right[TARE_USEC_ADJUST_SET == 121 ? 1 : -1];"
        assert compile_c(mock, body, compiler=compiler).stderr == ""
    (mock.folder / "Makefile").write_text("include t.mk\nall: ; @echo $(TARE_USEC_ADJUST_SET)\n")
    (mock.folder / "s.cmake").write_text('include(t.cmake)\nmessage("${TARE_USEC_ADJUST_SET}")\n')
    for command in ["make", "-s"], ["cmake", "-P", "s.cmake"]:
        said = subprocess.check_output(command, cwd=mock.folder, stderr=subprocess.STDOUT)
        assert said == b"121\n"


@pytest.mark.parametrize("compiler", ["gcc -xc -std=c99", "g++ -xc++ -std=c++11"])
def test_another_cpu_rate_does_not_compile(mock, compiler):
    mock.gen("-o", "t.h")
    body = "TARE_USEC_ASSERT_CPU_HZ(HZ);\nvoid f(void) { TARE_USEC_ASSERT_CPU_HZ(HZ); }"
    right = compile_c(mock, body, "-DHZ=16000000", "-DF_CPU=16000000UL", compiler=compiler)
    assert (right.returncode, right.stderr) == (0, "")
    assert "differs_from_measured" in compile_c(mock, body, "-DHZ=8", compiler=compiler).stderr
    assert "F_CPU is not" in compile_c(mock, "int i;", "-DF_CPU=8UL", compiler=compiler).stderr
    variable = compile_c(mock, "int i;", "-DF_CPU=SystemCoreClock", "-Wno-undef", compiler=compiler)
    assert (variable.returncode, variable.stderr) == (0, "")


def test_an_unchanged_file_is_untouched_and_a_changed_one_is_renamed_in(mock):
    path = mock.folder / "new/folder/t.h"
    mock.gen("-o", path)
    before = path.stat()
    mock.profiles = [profile(health="drifted", created_at="2030-01-01T00:00:00Z")]
    again = mock.gen("-o", path, "--json")
    assert json.loads(again.stdout)["files"] == [{"path": str(path), "changed": False}]
    assert "drifted" in again.stderr
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    mock.profiles = [profile(2, set_=120)]
    (mock.folder / "link.h").symlink_to(path)
    mock.gen("-o", "link.h")
    assert path.stat().st_ino != before.st_ino and "ADJUST_SET 120\n" in path.read_text()
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("changes, allow", [
    ({"origin": "simulator"}, "simulator"), ({"origin": "emulator"}, "emulator"),
    ({"origin": "simulator", "status": "unverified"}, "simulator,unverified")])
def test_doubtful_figures_need_allowing(mock, changes, allow):
    mock.profiles = [profile(**changes)]
    assert f"--allow {allow}" in mock.gen("-o", "t.h", "--allow=other-build", status=4).stderr
    assert not (mock.folder / "t.h").exists()
    assert "not from real hardware" in mock.gen("--allow", allow).stdout


@pytest.mark.parametrize("facts", [[], ["--fact=opt=-O3"]])
@pytest.mark.parametrize("changes, cause", [
    ({"health": "unsafe", "health_reason": "3 were early"}, "3 were early"),
    ({"status": "rejected"}, "rejected"), ({"origin": "oracle"}, "oracle"),
    ({"adjust": None}, "no set or sleep"), ({"set_": 2**32}, "overflow")])
def test_some_profiles_are_never_taken(mock, changes, cause, facts):
    mock.profiles = [profile(**changes)]
    everything = "--allow=simulator,emulator,unverified,other-build"
    assert cause in mock.gen(everything, *facts, status=4).stderr


def test_facts_choose_the_build(mock):
    mock.profiles = [profile(), profile(2, "-O2", set_=100)]
    assert "opt='-O2'" in mock.gen(status=2).stderr
    assert "several builds" in mock.gen("--fact=cpu_hz=16000000", status=4).stderr
    assert "opt: '-O3' here, '-Os' there" in mock.gen("--fact=opt=-O3", status=4).stderr
    (mock.folder / "facts").write_bytes(b"\xef\xbb\xbf# mine\r\n opt = -O2 \r\n\r\n")
    (mock.folder / "wide").write_text("opt=-O2\r\n", encoding="utf-16")
    assert mock.constants("--facts", "wide")["ADJUST_SET"] == 100
    for words in ["--fact", "opt=-O2"], ["--facts", "facts"], ["--build", "2d4f32"]:
        assert mock.constants(*words)["ADJUST_SET"] == 100


def test_another_build_gets_the_least_set_and_the_least_total(mock):
    mock.profiles = [profile(set_=121, sleep=100), profile(2, "-O2", set_=110, sleep=130),
                     profile(3, "-O1", set_=5, sleep=5, origin="emulator")]
    words = "--fact=opt=-O3", "--allow=other-build"
    found = mock.constants(*words)
    assert (found["ADJUST_SET"], found["ADJUST_SLEEP"]) == (110, 111)
    for form in "c", "cmake", "make", "json", "xenomai", "evl":
        assert "may still fire early" in mock.gen("--format", form, *words).stdout


def test_clocks(mock):
    msec = profile(clock="m-sec", clock_hz=1000, set_=0, sleep=0)
    mock.profiles = [msec]
    assert mock.constants()["TARE_M_SEC_FLOOR_SET"] == 1
    mock.profiles = [msec, {**msec, "clock": "m.sec"}]
    assert "--clock" in mock.gen(status=2).stderr
    assert "both be" in mock.gen("--clock=m-sec", "--clock=m.sec", status=2).stderr
    mock.profiles = [msec, profile()]
    assert mock.constants() == NAMES
    assert mock.constants("--clock=usec", "--clock=m-sec")["TARE_M_SEC_HZ"] == 1000
    mock.gen("--clock=sec", status=3)


def test_lone_constants_are_taken_only_when_asked_for(mock):
    assert mock.constants("--lone") == NAMES
    mock.profiles = [profile(set_=30, adjust_lone={"set": 125, "sleep": 120})]
    assert [mock.constants(*words)["ADJUST_SET"] for words in ([], ["--lone"])] == [30, 125]
    assert "may fire early" in mock.gen("--lone").stdout


def test_a_new_board_is_told_the_way(mock):
    mock.profiles = []
    assert "--uncalibrated" in mock.gen(status=3).stderr
    mock.go_away()
    found = mock.constants("--uncalibrated", "--lock=tare.lock")
    assert (found["ADJUST_SET"], found["ADJUST_SLEEP"], found["UNCALIBRATED"]) == (0, 0, 1)
    header = (ROOT / "firmware/precise/tare_precise.h").read_text()
    learn = int(re.search(r"#define TARE_LEAD_LEARN (\w+)", header)[1], 0)
    assert found["LEAD_SET"] == found["LEAD_SLEEP"] == learn
    assert not (mock.folder / "tare.lock").exists()


def test_kernel_knobs_take_their_own_metric_less_the_guard(mock):
    mock.profiles = [profile(guard_ns=700, adjust=None)]
    assert knobs(mock.gen("--format=xenomai")) == {
        "XENO_OPT_TIMING_IRQLAT": "124900", "XENO_OPT_TIMING_KSCHEDLAT": "124900",
        "XENO_OPT_TIMING_SCHEDLAT": "246800"}
    mock.profiles = [profile(overhead_ns={"user": 5000})]
    assert knobs(mock.gen("--format=evl")) == {
        "EVL_LATENCY_KERNEL": "1", "EVL_LATENCY_USER": "5000"}
    mock.profiles = [profile(overhead_ns={"irq": 2999, "kernel": 4000, "user": 5000})]
    assert knobs(mock.gen("--format=evl")) == {
        "EVL_LATENCY_IRQ": "2999", "EVL_LATENCY_KERNEL": "4000", "EVL_LATENCY_USER": "5000"}


def test_nuttx_takes_the_alarm_delay_in_whole_ticks(mock):
    mock.profiles = [profile(alarm_ns=10_900, guard_ns=1000)]
    assert "ticks of 100 us" in mock.gen("--format=nuttx", status=4).stderr
    assert knobs(mock.gen("--format=nuttx", "--usec-per-tick=1")) == {"TIMER_ADJUST_USEC": "10"}
    mock.profiles[0]["build"]["facts"]["usec_per_tick"] = "4"
    assert "takes off 8 us" in mock.gen("--format=nuttx").stdout
    mock.profiles.append(profile(2, "-O2", alarm_ns=7000))
    guess = mock.gen("--format=nuttx", "--usec-per-tick=1", "--fact=opt=-O3", "--allow=other-build")
    assert knobs(guess) == {"TIMER_ADJUST_USEC": "7"}
    mock.profiles = [profile(alarm_ns=2**31 * 1000)]
    assert "overflow" in mock.gen("--format=nuttx", status=4).stderr


@pytest.mark.parametrize("form, overhead, cause", [
    ("nuttx", {"irq": 500_000}, "no alarm_ns"), ("xenomai", {"irq": 0}, "do nothing"),
    ("evl", {"user": 2**31}, "overflow"), ("evl", None, "no overhead_ns")])
def test_kernel_knobs_refuse_with_the_reason(mock, form, overhead, cause):
    mock.profiles = [profile(overhead_ns=overhead, adjust=None)]
    assert cause in mock.gen("--format", form, status=4).stderr


@pytest.mark.parametrize("hz, ppm", [(32_768, "102.6"), (10**6, "-0.003"), (1, "-249.7")])
def test_conversions_follow_the_measured_rate(mock, hz, ppm):
    assert "--rate-seconds" in mock.gen("--conv=measured", status=4).stderr
    mock.profiles = [profile(clock_hz=hz, rate={"ppm": float(ppm)})]
    mock.gen("--conv=measured", "-o", "t.h")
    ns, ticks = run_on("host", """#include "t.h"
        static void run(void) { put_hex(tare_usec_ticks_to_ns(1000000000));
                                put_hex(tare_usec_ns_to_ticks(1000000000000000000)); }""",
                       mock.folder)
    rate = hz * (1 + Fraction(ppm) / 10**6)
    assert abs(ns - 10**18 / rate) <= 1 + ns / 2**31
    assert abs(ticks - 10**9 * rate) <= 1 + ticks / 2**31


@pytest.mark.parametrize("words, cause", [
    (["--allow=all"], "'all'"), (["--fact=opt"], "KEY=VALUE"), (["--fact=A=1"], "key"),
    (["--clock=../x"], "clock"), (["--offline"], "--lock"), (["--format=evl", "--lone"], "--lone"),
    (["--lock=a", "--offline", "--update"], "--offline"), (["--lock=a", "-o", "./a"], "lock file"),
    (["--lock=new/../new/a", "-o", "new/./a"], "lock file"), (["--lock="], "empty"),
    (["-o", "new/"], "folder"), (["--fact=a=\udce9"], "UTF-8"), (["--format=riot"], "folder")])
def test_a_wrong_call_is_named(mock, words, cause):
    assert cause in mock.gen(*words, status=2).stderr
    assert [path.name for path in mock.folder.iterdir()] == ["mock.sock"]


def test_two_clocks_never_share_a_name(mock):
    mock.profiles.append(profile(clock="usec-cpu"))
    assert "TARE_USEC_CPU_HZ" in mock.gen("--clock=usec", "--clock=usec-cpu", status=2).stderr


def test_links_are_written_through_before_their_files_exist(mock):
    links = {"t.h": "next", "next": f"new 'a\"/{'t' * 253}.h", "tare.lock": mock.folder / "b/lock"}
    for name, target in {**links, "loop": "loop"}.items():
        (mock.folder / name).symlink_to(target)
    mock.gen("-o", "t.h", "--lock=tare.lock")
    assert "cannot write loop" in mock.gen("-o", "loop", status=1).stderr
    assert all((mock.folder / name).is_symlink() for name in [*links, "loop"])
    assert (mock.folder / "t.h").read_text() == mock.gen("--lock=b/lock", "--offline").stdout


def test_standard_output_gets_a_files_bytes_in_any_locale(mock, monkeypatch):
    mock.profiles = [profile(build=AWKWARD)]
    monkeypatch.setenv("LC_ALL", "C")
    mock.gen("--format=json", "-o", "t.json")
    text = (mock.folder / "t.json").read_text()
    assert mock.gen("--format=json").stdout == text
    assert json.loads(mock.gen("--format=json", "--json", "-o", "/dev/fd/1").stdout)["text"] == text


def test_a_failed_write_leaves_the_old_files(mock):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
    mock.gen("-o", "t.h", "--lock=tare.lock")
    before = {path: path.read_bytes() for path in mock.folder.glob("t*")}
    mock.profiles = [profile(2, set_=1)]
    words = "--lock=tare.lock", "--update"
    full = mock.gen(*words, "-o", "t.h", status=1, preexec_fn=fill_disk)
    assert "cannot write t.h" in full.stderr
    assert "cannot write t.h/x" in mock.gen(*words, "-o", "t.h/x", status=1).stderr
    assert "cannot write ." in mock.gen(*words, "-o", ".", status=1).stderr
    assert {path: path.read_bytes() for path in mock.folder.glob("t*")} == before
    assert not list(mock.folder.glob(".*"))


def test_a_daemon_that_hangs_leaves_the_old_file(scratch):
    (scratch / "t.h").write_text("old")
    with socket.socket(socket.AF_UNIX) as silent:
        silent.bind(str(scratch / "silent"))
        silent.listen()
        tare("--url", f"unix:{scratch}/silent", "--timeout=1", "gen", "mega", "-o", scratch / "t.h",
             status=5)
    assert (scratch / "t.h").read_text() == "old"
