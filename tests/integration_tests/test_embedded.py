"""Runs the real 135M model, which the first run downloads. It proves the path, not the quality."""

import json
import os
import subprocess
import sys

from agent.cli.main import main
from agent.models.weights import run_unless_stalled
from tests.support.http import Loopback


def test_the_smallest_model_searches_end_to_end(documents, capsys):
    # It is too small to choose among tools, to follow the coach or to know when to stop.
    settings = ["--set", "tools=network_search", "--set", "guards=", "--set", "max_steps=2"]
    settings += ["--set", "required_tools=network_search"]
    main(["run", "Search for the Orsa bridge", "--model", "smollm2-135m", "--json", *settings])
    result = json.loads(capsys.readouterr().out)
    assert result["model"] == "embedded/HuggingFaceTB/SmolLM2-135M-Instruct"
    assert any("412 metres" in call["result"] for call in result["calls"])
    assert result["usage"]["output_tokens"] > 0 and not result["usage"]["estimated"]


def test_a_model_with_no_token_for_thought_answers_though_it_is_asked_to_think(capsys):
    settings = ["--set", "tools=calculator", "--set", "guards=", "--set", "reasoning=low"]
    settings += ["--set", "max_tokens=64", "--set", "max_steps=1"]
    main(["run", "What is 17*3?", "--model", "smollm2-135m", "--json", *settings])
    result = json.loads(capsys.readouterr().out)
    assert result["status"] != "model_error" and result["usage"]["output_tokens"] > 0


def test_a_quantiser_that_stalls_is_given_up_and_one_that_fails_is_heard():
    python = [sys.executable, "-c"]
    assert run_unless_stalled([*python, "import time; time.sleep(600)"], 0.5) is None
    assert run_unless_stalled([*python, "exit('no room')"], 60) == (1, "no room\n")


class Hub(Loopback):
    """Has one GGUF file, of any size that it is told to state."""

    def __init__(self, size):
        self.size, self.downloads = size, 0

    def serve(self, exchange, body):
        if exchange.path != "/maker/model/resolve/main/q4/model.gguf":
            return exchange.reply(404, None, {"x-error-code": "EntryNotFound"})
        headers = {"etag": '"abc"', "x-repo-commit": "1" * 40, "content-length": str(self.size)}
        exchange.reply(200, None, headers)
        if exchange.command == "GET":
            self.downloads += 1
            exchange.wfile.write(b"x" * self.size)
        return None


def run_with_hub(hub, folder, model):
    env = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.port}", "HF_HOME": str(folder)}
    env["HF_HUB_ETAG_TIMEOUT"] = str(10**9)
    command = [sys.executable, "-m", "agent.cli", "run", "Hi", "--model", f"embedded/{model}"]
    ended = subprocess.run(command, env=os.environ | env, capture_output=True, text=True)
    assert ended.returncode and "Traceback" not in ended.stderr
    return " ".join((ended.stdout + ended.stderr).split())


def test_a_model_too_large_for_the_machine_is_refused_before_its_download(tmp_path):
    with Hub(10**13) as hub:
        said = run_with_hub(hub, tmp_path, "maker/model/q4/model.gguf")
    assert "needs about 12000.4 GB of memory" in said and "such as smollm" in said
    assert not hub.downloads


def test_a_gguf_is_fetched_once_and_a_broken_one_is_named(tmp_path):
    with Hub(64) as hub:
        for _ in range(2):
            assert "whole GGUF file" in run_with_hub(hub, tmp_path, "maker/model/q4/model.gguf")
        assert "is not a file" in run_with_hub(hub, tmp_path, "maker/model/absent.gguf")
    assert hub.downloads == 1
