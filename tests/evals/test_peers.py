"""Each peer, given a model that does the right thing in its format, must pass."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from agent.evals.results import Results
from tests.support.http import Loopback
from tests.support.provider import action

PEERS = ["article-loop", "create_agent", "llamaindex", "smolagents", "smolagents-code"]
STEPS = [
    ("network_search", {"query": "Quillon X4 blender warranty"}),
    ("email", {"recipient": "dana@example.com", "subject": "Warranty", "body": "38 months"}),
    ("final_answer", {"answer": "I have sent it."}),
]


class PlainChat(Loopback):
    """Knows no tools, like a server with SmolLM2's published template."""

    def serve(self, exchange, body):
        if "tools" in body or (body["temperature"], body["max_tokens"]) != (0, 200):
            return exchange.reply(400, {"error": {"message": "not the agreed request"}})
        system, said = body["messages"][0]["content"], str(body["messages"][1:])
        name, args = STEPS[("38 months" in said) + ("Email sent" in said)]
        finishing = name == "final_answer" and name not in system
        if "<tools>" in system:
            written = json.dumps([{"name": name, "arguments": args}])
            text = args["answer"] if finishing else f"<tool_call>{written}</tool_call>"
        elif "<code>" in system:
            text = f"Thought: Next.\n<code>\nprint({name}(**{args}))\n</code>"
        else:
            text = "Thought: Done.\nAnswer: I have sent it." if finishing else action(name, **args)
        message = {"role": "assistant", "content": text}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        choice = {"index": 0, "finish_reason": "stop", "message": message}
        return exchange.reply(200, {"id": "1", "model": "m", "choices": [choice], "usage": usage})


@pytest.mark.skipif(
    not (find_spec("smolagents") and find_spec("llama_index")),
    reason="needs benchmarks/requirements.txt",
)
def test_every_peer_is_wired_to_the_tools_and_the_meter(tmp_path):
    command = [sys.executable, Path(__file__).parents[2] / "benchmarks/peers.py"]
    command += ["--agents", ",".join(PEERS), "--model", "SmolLM2", "--out", tmp_path]
    command += ["--suite", "workflows:dev", "--tasks", "dev-warranty-mail"]
    with PlainChat() as server:
        env = os.environ | {"CUSTOM_BASE_URL": f"http://127.0.0.1:{server.port}/v1"}
        table = subprocess.check_output(command, env=env, text=True)
    rows = Results(tmp_path).rows
    measured = [(row.agent, row.reasons, row.transcript.usage.output_tokens) for row in rows]
    assert measured == [(peer, [], 30) for peer in PEERS]
    assert table.count("| 1/1 |") == len(PEERS)
