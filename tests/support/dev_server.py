"""Starts `langgraph dev` on the project's langgraph.json, with its state in a scratch folder."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.support.http import free_port

ROOT = Path(__file__).parents[2]


@contextmanager
def dev_server(folder, **env):
    """Yields the server's URL. `.env` is the example file, copied unchanged, plus `env`."""
    (folder / "src").symlink_to(ROOT / "src")
    (folder / "langgraph.json").write_text((ROOT / "langgraph.json").read_text())
    settings = "".join(f"{name}={value}\n" for name, value in env.items())
    (folder / ".env").write_text((ROOT / ".env.example").read_text() + settings)
    port, log = free_port(), folder / "server.log"
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload"]
    command += ["--port", str(port), "--n-jobs-per-worker", "50"]
    inherited = {
        name: value for name, value in os.environ.items() if name != "PYTHON_DOTENV_DISABLED"
    }
    with log.open("w") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=inherited, stdout=output, stderr=output, start_new_session=True
        )
    try:
        yield _ready(f"http://127.0.0.1:{port}", process, log)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _ready(url, process, log):
    for _ in range(600):
        with suppress(httpx.TransportError):
            if httpx.get(f"{url}/ok").is_success:
                return url
        if process.poll() is not None:
            break
        time.sleep(0.3)
    raise RuntimeError(f"langgraph dev did not start:\n{log.read_text()[-3000:]}")
