"""What a new process costs: the command line and the embedded model."""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median

import psutil

import agent
from timings import Row, alternating

_PEER = """
import os
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
model = ChatOpenAI(model="clock", base_url=os.environ["CUSTOM_BASE_URL"], api_key="none")
print(create_agent(model).invoke({"messages": ["Hello"]})["messages"][-1].text)
"""
_LOAD = """
from agent.models import embedded, providers
embedded.load(providers.EMBEDDED_DEFAULT)
"""


def python(*arguments: str, **env: str) -> str:
    return subprocess.check_output([sys.executable, *arguments], env=os.environ | env, text=True)


def command() -> Iterator[Row]:
    # An installed package has bytecode, as the peer's do. A checkout may not.
    compileall.compile_dir(Path(agent.__file__).parent, quiet=1)
    cli = partial(python, "-m", "agent.cli")
    imports = partial(python, "-c", "import langgraph.graph, langchain_openai")
    times = alternating(partial(cli, "--help"), imports, rounds=3)
    yield Row("`anyreact --help`", *times, "importing langgraph and langchain-openai", target=0.25)
    run = partial(cli, "run", "Hello", "--model", "custom/clock", "--json")
    peer = partial(python, "-c", _PEER)
    waits = [(_wait(lambda: json.loads(run())["answer"]), _wait(peer)) for _ in range(7)]
    times = map(median, zip(*waits, strict=True))
    yield Row("`anyreact run`, to its first model call", *times, "a create_agent script", "s", 0.5)
    yield Row("`anyreact run`, to its end", *alternating(run, peer), "a create_agent script")


def _wait(work: Callable[[], str]) -> float:
    """The model's answer is the time at which it was asked."""
    start = time.time()
    return float(work()) - start


def embedded() -> Iterator[Row]:
    from huggingface_hub import constants, snapshot_download

    from agent.models.providers import EMBEDDED_DEFAULT

    snapshot_download(EMBEDDED_DEFAULT, allow_patterns=["*.json", "*.safetensors"])
    with tempfile.TemporaryDirectory() as cache:
        env = {"XDG_CACHE_HOME": cache, "HF_HOME": constants.HF_HOME}
        first, second = _start(env), _start(env)
    yield Row("The embedded model's second start", second[0], first[0], "the first", target=0.25)
    yield Row("The first start's peak memory", first[1], 8, "the limit", "GB", 1)


def _start(env: dict[str, str]) -> tuple[float, float]:
    """Seconds, and the most GB in use. Mapped files, which can be dropped, are left out."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen([sys.executable, "-c", _LOAD], env=os.environ | env) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                held = [one.memory_info() for one in [run, *run.children()]]
                peak = max(peak, sum(one.rss - one.shared for one in held))
            time.sleep(0.1)
    assert run.returncode == 0
    return time.perf_counter() - start, peak / 1e9
