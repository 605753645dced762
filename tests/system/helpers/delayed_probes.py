"""Probes whose overheads differ while their build facts do not."""
import pytest

from avr_builds import compile_avr
from lab import sim_link
from rig import add_unit

PROFILE = "/v1/boards/atmega2560/clocks/usec/profile"
QUICK = ("--quick", "--clock", "usec")
DELAY = """
struct tare_clock;
void __real_tare_clock_expire(struct tare_clock *clock);
void __wrap_tare_clock_expire(struct tare_clock *clock)
{
    __builtin_avr_delay_cycles(16 * DELAY_US);
    __real_tare_clock_expire(clock);
}
"""


@pytest.fixture(name="images", scope="session")
def images_fixture(tmp_path_factory):
    """Probes of one build, by the µs that their timer's interrupt wastes."""
    folder = tmp_path_factory.mktemp("images")
    (folder / "delay.c").write_text(DELAY)
    return {us: compile_avr(folder / f"{us}.elf", folder / "delay.c", probe=True,
                            flags=f"-Os -DDELAY_US={us} -Wl,--wrap=tare_clock_expire")
            for us in (1, 40, 80)}


def add_board(daemon, scratch, name="mega", **settings):
    """A simulated board that runs whatever was flashed last."""
    return add_unit(daemon, sim_link(scratch / f"{name}.elf"), name, "tare",
                    hooks={"flash": f'cp "$TARE_IMAGE" {scratch}/{name}.elf'}, **settings)
