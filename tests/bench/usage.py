"""What a running daemon has used."""
import re
from pathlib import Path

from lab import Daemon


def cpu_seconds(daemon: Daemon) -> float:
    tasks = Path(f"/proc/{daemon.process.pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in tasks) / 1e9


def memory_mb(daemon: Daemon, field: str) -> float:
    """VmRSS is what is resident now, and VmHWM the most that was."""
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) * 1024 / 1e6
