"""Runs a file of examples/ as a user would."""

import subprocess
import sys
from pathlib import Path


def example(name, *arguments, typed=""):
    command = [sys.executable, Path(__file__).parents[2] / "examples" / name, *arguments]
    return subprocess.check_output(command, input=typed, text=True, timeout=120)
