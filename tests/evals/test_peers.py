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

pytestmark = pytest.mark.skipif(
    not (find_spec("forge") and find_spec("pydantic_ai")),
    reason="needs benchmarks/requirements.txt",
)

PEERS = ["article-loop", "create_agent", "pydantic-ai", "forge"]
TOOLS = [
    {"name": "find", "parameters": {"customer": "string"}, "read_only": True, "returns": "T-7"},
    {"name": "close", "parameters": {"id": "string"}, "returns": "Closed {id}."},
]
EARLIER = {
    "request": "Who am I?",
    "calls": [{"tool": "find", "args": {"customer": "Bo"}, "result": "B-1"}],
    "answer": "You are Bo.",
}
TASKS = [
    {
        "id": "turns",
        "request": ["Find Ann's ticket.", "Close it."],
        "tools": TOOLS,
        "context": "It is {Monday}.",
        "history": [EARLIER],
        "expect": {"calls": [{"tool": "close", "args": {"id": "T-7"}, "turn": 2}]},
    },
    {
        "id": "rejected",
        "request": "Close T-9.",
        "tools": TOOLS,
        "approvals": "reject",
        "expect": {"calls": []},
    },
    {
        "id": "built-in",
        "request": "Mail dana@example.com the warranty.",
        "documents": ["The warranty lasts 38 months."],
        "expect": {"mails": {"to": "dana@example.com", "says": "38"}},
    },
]
MAIL = {"recipient": "dana@example.com", "subject": "Warranty", "body": "38 months"}
NEXT_CALL = {
    "Find Ann's": ("find", {"customer": "Ann"}),
    "Close it.": ("close", {"id": "T-7"}),
    "Close T-9.": ("close", {"id": "T-9"}),
    "Mail dana": ("network_search", {"query": "warranty"}),
    "lasts 38 months": ("email", MAIL),
}


class Model(Loopback):
    """Chooses its reply by the last message, and writes it in the format that was asked for."""

    def __init__(self):
        self.requests = []

    def serve(self, exchange, body):
        self.requests.append(body)
        last = body["messages"][-1]["content"]
        call = next((call for cue, call in NEXT_CALL.items() if cue in last), None)
        offered = [tool["function"]["name"] for tool in body.get("tools", [])]
        if not call and "respond" in offered:
            call = ("respond", {"message": "That is all."})
        message = {"role": "assistant", "content": "That is all."}
        if call and offered:
            function = {"name": call[0], "arguments": json.dumps(call[1])}
            made = {"id": f"c{len(self.requests)}", "type": "function", "function": function}
            message |= {"content": "", "tool_calls": [made]}
        elif call:
            message["content"] = action(call[0], **call[1])
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        usage["prompt_tokens_details"] = {"cached_tokens": 60}
        choices = [{"index": 0, "finish_reason": "stop", "message": message}]
        head = {"id": "1", "object": "chat.completion", "created": 1, "model": "m"}
        exchange.reply(200, head | {"choices": choices, "usage": usage})


class Failing(Loopback):
    def __init__(self, message):
        self.message = message

    def serve(self, exchange, body):
        exchange.reply(500, {"error": {"message": self.message}})


def sweep(server, folder, *options):
    suite = folder / "suite.jsonl"
    suite.write_text("\n".join(map(json.dumps, TASKS)))
    command = [sys.executable, Path(__file__).parents[2] / "benchmarks/peers.py", *options]
    command += ["--agents", ",".join(PEERS), "--suite", suite, "--out", folder / "out"]
    env = os.environ | {"CUSTOM_BASE_URL": f"http://127.0.0.1:{server.port}/v1"}
    ran = subprocess.run(command, env=env, text=True, capture_output=True, check=False)
    assert "| Agent |" in ran.stdout, ran.stderr
    return ran.stdout + ran.stderr, Results(folder / "out").rows


def test_every_peer_plays_any_task_under_the_same_rules(tmp_path):
    with Model() as server:
        printed, rows = sweep(server, tmp_path)
        asked = len(server.requests)
        sweep(server, tmp_path)
    assert len(server.requests) == asked, "the second run only resumes"
    assert [(row.agent, row.reasons) for row in rows] == [(p, []) for p in PEERS for _ in TASKS]
    assert printed.count("| 3/3 |") == len(PEERS)
    assert "Ann" not in printed
    assert len({row.code for row in rows}) == len(PEERS)
    steps = {
        "turns": [(False, None), (True, None)],
        "rejected": [(True, "person")],
        "built-in": [(False, None), (True, None)],
    }
    for row in rows:
        usage = row.transcript.usage
        assert [(step.changes, step.stopped) for step in row.transcript.steps] == steps[row.task]
        assert usage.model_calls == sum(len(turn.moments) for turn in row.transcript.turns)
        assert (usage.output_tokens, usage.cached_tokens) == (
            10 * usage.model_calls,
            60 * usage.model_calls,
        )
    for body in server.requests:
        assert (body["temperature"], body["max_tokens"]) == (0, 512)
        assert body["chat_template_kwargs"] == {"enable_thinking": False}
    second_turns = [b["messages"] for b in server.requests if "Close it." in str(b["messages"])]
    assert len(second_turns) == 2 * len(PEERS)
    for system, *said in second_turns:
        assert system["content"].endswith("It is {Monday}.")
        assert all(words in str(said) for words in ["B-1", "You are Bo.", "Ann", "That is all."])


@pytest.mark.parametrize(
    ("message", "outcome"),
    [
        ("The model produced output that does not match the expected peg-native format", "failed"),
        ("out of memory", "outage"),
    ],
)
def test_only_a_reply_that_the_server_cannot_parse_is_held_against_a_peer(
    tmp_path, message, outcome
):
    with Failing(message) as server:
        _, rows = sweep(server, tmp_path, "--sample", "1", "--seed", "3")
    assert [row.outcome for row in rows] == [outcome] * len(PEERS)
