"""libtare as a library that others link."""
import re
import subprocess

import pytest

from client_lab import write_table
from lab import BUILD, ROOT

pytest_plugins = ["client_fixtures"]
pytestmark = pytest.mark.usefixtures("own_home")

HEADER = ROOT / "libclient" / "include" / "tare.h"
LIBRARY = BUILD / "lib" / "libtare.so"


def output(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def symbols(which):
    lines = output("nm", "-D", which, LIBRARY).splitlines()
    return {line.split()[-1].split("@")[0] for line in lines}


def declared():
    code = re.sub(r"/\*.*?\*/|typedef[^;]*;", "", HEADER.read_text(), flags=re.S)
    return set(re.findall(r"\b(tare_\w+)\(", code))


def test_it_exports_the_header_and_nothing_else():
    assert symbols("--defined-only") == declared()
    assert "[libtare.so.1]" in output("readelf", "-d", LIBRARY)


def test_it_cannot_print_exit_or_catch_signals():
    forbidden = {"stdout", "stderr", "printf", "puts", "perror", "exit", "_exit", "abort",
                 "__assert_fail", "signal", "sigaction"}
    assert symbols("--undefined-only") & forbidden == set()


def test_the_man_page_covers_every_function():
    page = (ROOT / "docs" / "man" / "libtare.3").read_text()
    assert declared() - set(re.findall(r"tare_\w+", page)) == set()


def test_the_header_is_c99_and_cxx(scratch):
    source = scratch / "use.c"
    source.write_text(f'#include "{HEADER}"\n'
                      'int count(void) { int n = 0; TARE_EACH (m, NULL, "") n++; return n; }\n')
    for language, standard in ("c", "c99"), ("c++", "c++11"):
        output("gcc", "-x", language, f"-std={standard}", "-Wall", "-Wextra", "-pedantic",
               "-Werror", "-fsyntax-only", source)


def test_programs_use_the_shared_library(daemon, scratch, monkeypatch):
    output(BUILD / "tests" / "libtare_user", daemon.url, write_table(scratch / "20.csv", 20),
           write_table(scratch / "30.csv", 30))
    monkeypatch.setenv("TARE_URL", daemon.url)
    assert "sleep 20\n" in output(BUILD / "tests" / "print_profile", "demo")
