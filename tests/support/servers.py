"""Starts the real servers on the project's langgraph.json, with their state in a scratch folder."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx

from tests.support.http import free_port

ROOT = Path(__file__).parents[2]
AEGRA = ROOT / ".venv-serve/bin/aegra"


class Process:
    def __init__(self, command, folder, env=(), **options):
        self.command, self.folder, self.options = command, folder, options
        self.env = {k: v for k, v in os.environ.items() if k != "PYTHON_DOTENV_DISABLED"}
        self.env |= dict(env)
        self.log = folder / f"{id(self)}.log"

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.folder,
                env=self.env,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self.options,
            )
        return self

    def kill(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def wait_until(self, is_ready):
        deadline = time.monotonic() + 180
        while not is_ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"It did not start:\n{self.log.read_text()[-3000:]}")
            time.sleep(0.2)

    __enter__, __exit__ = start, kill


class Server(Process):
    def __init__(self, command, folder, health, env=()):
        port = free_port()
        super().__init__([*command, "--host", "127.0.0.1", "--port", str(port)], folder, env)
        self.url, self.health = f"http://127.0.0.1:{port}", health

    def ready(self):
        def answers():
            with suppress(httpx.TransportError):
                return httpx.get(self.url + self.health, verify=False).is_success

        self.wait_until(answers)
        return self


def project(folder, **env):
    """`.env` is the example file, copied unchanged, plus `env`."""
    (folder / "src").symlink_to(ROOT / "src")
    shutil.copy(ROOT / "langgraph.json", folder)
    settings = "".join(f"{name}={value}\n" for name, value in env.items())
    (folder / ".env").write_text((ROOT / ".env.example").read_text() + settings)
    return folder


_WITH_NOTES = '''
from agent import build_graph
from agent.tools import BUILTIN_TOOLS, auto_approved

@auto_approved
def note(text: str) -> str:
    """Keeps a note."""
    with open("notes.txt", "a") as file:
        print(text, file=file)
    return "Noted."

graph = build_graph([*BUILTIN_TOOLS, note])
'''


def add_note_tool(folder):
    """Serves a side-effect tool of the operator's own beside the built-in ones."""
    (folder / "noting.py").write_text(_WITH_NOTES)
    config = folder / "langgraph.json"
    config.write_text(config.read_text().replace("./src/agent/graph.py", "./noting.py"))


def notes(folder):
    return (folder / "notes.txt").read_text().split()


def dev(folder):
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload"]
    env = {"ANYREACT_DATA_DIR": str(folder / "data")}
    return Server([*command, "--n-jobs-per-worker", "50"], folder, "/ok", env)


@contextmanager
def dev_server(folder, **env):
    with dev(project(folder, **env)) as server:
        yield server.ready().url


def aegra(folder, **env):
    """As `make serve` starts it."""
    env |= {"REDIS_BROKER_ENABLED": "true", "AEGRA_CHECKPOINT_DURABILITY": "sync"}
    env = {"UVICORN_TIMEOUT_KEEP_ALIVE": "75", "N_JOBS_PER_WORKER": "50"} | env
    return Server([AEGRA, "serve", "--config", "langgraph.json"], folder, "/live", env)


@contextmanager
def databases(processes=None):
    """Yields the variables that lead to a new Postgres and Redis, and lists their processes."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    programs = Path(shutil.which("initdb") or debian[-1]).resolve().parent
    owner = {"user": "postgres"} if os.geteuid() == 0 else {}  # It refuses to run as root.
    postgres_port, redis_port = str(free_port()), str(free_port())
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if owner:
            shutil.chown(folder, **owner)
        initdb = [programs / "initdb", "-D", "db", "-U", "postgres", "-E", "UTF8", "--no-sync"]
        subprocess.run(initdb, cwd=folder, check=True, capture_output=True, **owner)
        options = ["-D", "db", "-p", postgres_port, "-k", "", "-N", "200"]
        postgres = stack.enter_context(Process([programs / "postgres", *options], folder, **owner))
        stack.callback(
            lambda: (postgres.process.send_signal(signal.SIGQUIT), postgres.process.wait())
        )
        options = ["--bind", "127.0.0.1", "--port", redis_port, "--save", ""]
        redis = stack.enter_context(Process(["redis-server", *options], folder))
        for one in (postgres, redis):
            one.wait_until(lambda one=one: "eady to accept connections" in one.log.read_text())
        if processes is not None:
            processes += [postgres, redis]
        yield {
            "DATABASE_URL": f"postgresql://postgres@127.0.0.1:{postgres_port}/postgres",
            "REDIS_URL": f"redis://127.0.0.1:{redis_port}/0",
        }
