"""What a new process costs: the command line and the embedded model."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

from timings import Row, alternating

_PEER = """
import os
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
model = ChatOpenAI(model="answer", base_url=os.environ["CUSTOM_BASE_URL"], api_key="none")
create_agent(model).invoke({"messages": ["Hello"]})
"""
_LOAD = """
import resource, time
from agent.models import embedded, providers
start = time.perf_counter()
embedded.load(providers.EMBEDDED_DEFAULT)
users = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
print(time.perf_counter() - start, max(resource.getrusage(u).ru_maxrss for u in users) / 1e6)
"""


def python(*arguments: str, **env: str) -> str:
    return subprocess.check_output([sys.executable, *arguments], env=os.environ | env, text=True)


def command() -> Iterator[Row]:
    cli = partial(python, "-m", "agent.cli")
    imports = partial(python, "-c", "import langgraph.graph, langchain_openai")
    times = alternating(partial(cli, "--help"), imports, rounds=3)
    yield Row("`anyreact --help`", *times, "importing langgraph and langchain-openai", target=0.25)
    run = partial(cli, "run", "Hello", "--model", "custom/answer")
    times = alternating(run, partial(python, "-c", _PEER), rounds=3)
    yield Row("`anyreact run`, one step", *times, "a create_agent script", target=0.5)


def embedded() -> Iterator[Row]:
    from huggingface_hub import constants, snapshot_download

    from agent.models.providers import EMBEDDED_DEFAULT

    snapshot_download(EMBEDDED_DEFAULT, allow_patterns=["*.json", "*.safetensors"])
    with tempfile.TemporaryDirectory() as cache:
        env = {"XDG_CACHE_HOME": cache, "HF_HOME": constants.HF_HOME}
        first, second = (
            list(map(float, python("-c", _LOAD, **env).split()[-2:])) for _ in range(2)
        )
    yield Row("The embedded model's second start", second[0], first[0], "the first", target=0.25)
    yield Row("Its peak memory", second[1], first[1], "the first start's", "GB")
