"""Runs the real 135M model, which the first run downloads. It proves the path, not the quality."""

import json
import sys

from agent.cli.main import main
from agent.models.weights import run_unless_stalled


def test_the_smallest_model_searches_end_to_end(documents, capsys):
    # It is too small to choose among tools, to follow the coach or to know when to stop.
    settings = ["--set", "tools=network_search", "--set", "guards=", "--set", "max_steps=1"]
    main(["run", "Search for the Orsa bridge", "--model", "smollm2-135m", "--json", *settings])
    result = json.loads(capsys.readouterr().out)
    assert result["model"] == "embedded/HuggingFaceTB/SmolLM2-135M-Instruct"
    assert any("412 metres" in call["result"] for call in result["calls"])
    assert result["usage"]["output_tokens"] > 0 and not result["usage"]["estimated"]


def test_a_quantiser_that_stalls_is_given_up_and_one_that_fails_is_heard():
    python = [sys.executable, "-c"]
    assert run_unless_stalled([*python, "import time; time.sleep(600)"], 0.5) is None
    assert run_unless_stalled([*python, "exit('no room')"], 60) == (1, "no room\n")
