"""Runs the real 135M model, which the first run downloads. It proves the path, not the quality."""

import json

from agent.cli.main import main


def test_the_smallest_model_searches_end_to_end(documents, capsys):
    assert main(["run", "Search for the Orsa bridge", "--model", "smollm2-135m", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["model"] == "embedded/HuggingFaceTB/SmolLM2-135M-Instruct"
    assert any("412 metres" in call["result"] for call in result["calls"])
    assert result["usage"]["output_tokens"] > 0 and not result["usage"]["estimated"]
