"""What a command costs, with all the processes that it starts."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
# A child's peak memory starts at its parent's, so each command is started by a small process.
_STARTER = """
import json, os, subprocess, sys, time
began = time.perf_counter()
_, ending, used = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
cost = used.ru_utime + used.ru_stime, time.perf_counter() - began, used.ru_maxrss
print(json.dumps([os.waitstatus_to_exitcode(ending), *cost]))
"""


class Cost(NamedTuple):
    cpu: float
    wall: float
    peak_mb: float


def cost_of(*arguments: object, status: int = 0) -> Cost:
    """Run Python with these arguments, in the project's root."""
    command = [sys.executable, "-c", _STARTER, sys.executable, *map(str, arguments)]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    ended, cpu, wall, peak = json.loads(ran.stdout)
    if ended != status or "Traceback" in ran.stderr:
        raise SystemExit(f"{ran.stderr[-2000:]}\nfailed with {ended}: {command[4:]}")
    return Cost(cpu, wall, peak / (2**20 if sys.platform == "darwin" else 2**10))


def show(label: str, *figures: str) -> None:
    print(f"  {label:<46}{''.join(f'{figure:>11}' for figure in figures)}", flush=True)
