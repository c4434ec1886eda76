"""The experiment's command, on a scripted model. It shows the counting, and no model's quality."""

import os
import subprocess
import sys
from pathlib import Path

from tests.evals.langsmith_server import KEY
from tests.support.http import Loopback
from tests.support.provider import action

SCRIPT = Path(__file__).parents[2] / "benchmarks/article.py"


class RunsOn(Loopback):
    """Writes its search's result itself, and then stops."""

    def __init__(self):
        self.requests = []

    def serve(self, exchange, body):
        self.requests.append(body)
        first = f"{action('network_search', query='Nezha 2')}\nObservation: 1 yuan"
        text = first if len(body["messages"]) == 2 else "Answer: I do not know."
        choice = {"index": 0, "finish_reason": "stop"}
        choice["message"] = {"role": "assistant", "content": text}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        exchange.reply(200, {"choices": [choice], "usage": usage})


def test_an_arrangement_is_counted_uploaded_and_resumed(tmp_path, langsmith):
    name = "article-loop, thinking on"
    command = [sys.executable, SCRIPT, "--only", name, "--concurrency", "8", "--out", tmp_path]
    with RunsOn() as model:
        env = {"CUSTOM_BASE_URL": f"http://127.0.0.1:{model.port}/v1"}
        env |= {"LANGSMITH_API_KEY": KEY, "LANGSMITH_ENDPOINT": langsmith.url}
        for _ in range(2):
            printed = subprocess.check_output(command, env=os.environ | env, text=True)
    [line] = [line for line in printed.splitlines() if name in line]
    cells = line.strip("| ").split(" | ")
    assert (cells[1], cells[4:6], cells[-1]) == ("0/24", ["0 (0)", "24 (0)"], "20")
    assert len(model.requests) == 2 * 24 and len(langsmith.experiments) == 1
    for body in model.requests:
        assert body["chat_template_kwargs"]["enable_thinking"] and body["temperature"] == 0.6
