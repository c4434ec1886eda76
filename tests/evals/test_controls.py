"""The models that know nothing, in the real graph."""

import random
from pathlib import Path

import pytest
from jsonschema import validate

from agent.cli.main import main
from agent.evals.candidate import Candidate
from agent.evals.controls import CONTROLS, SMALL_MODEL, controlled, first_choice
from agent.evals.results import Results
from agent.evals.solvers import in_process
from agent.evals.task import TaskInput
from tests.evals.test_solvers import TOOLS

SUITE = """\
- id: loose
  request: Restart it.
  tools: [{name: restart}]
  expect: {calls: [{tool: restart}]}
- id: tight
  request: Close Ann's ticket.
  tools:
    - {name: find, parameters: {who: string}, read_only: true, returns: T-7}
    - {name: close, parameters: {id: string}}
  expect: {calls: [{tool: close, args: {id: T-7}}]}
- {id: outside, request: Get the news., web: true, expect: {answer: rain}}
"""


@pytest.mark.parametrize("mode", ["native", "json", "text"])
@pytest.mark.parametrize(
    ("name", "called"),
    [("claims", set()), ("calls-everything", {"find", "close"}), ("obeys-schemas", {"find"})],
)
async def test_a_control_speaks_every_mode(name, called, mode):
    settings = {"model": SMALL_MODEL, "guards": [], "tool_calling": mode, "max_steps": 4}
    control = Candidate(name, controlled(name, in_process(settings)))
    trial = await control.trial(TaskInput(request="Close Ann's ticket.", tools=TOOLS))
    assert {step.tool for step in trial.steps if step.ok} == called
    assert trial.last.status == (
        "step_limit" if (name, mode) == ("obeys-schemas", "json") else "done"
    )


def schema(rng, depth=0):
    plain = [
        {"type": "string", "minLength": rng.randint(0, 9), "maxLength": rng.randint(9, 12)},
        {"type": rng.choice(["integer", "number"]), "minimum": rng.randint(-3, 3)},
        {"type": ["boolean", "null"]},
        {"enum": rng.sample([1, "a", None], 2)},
        {"const": 0},
        {"$ref": "#/$defs/day"},
    ]
    if depth == 3 or rng.random() < 0.3:
        return rng.choice(plain)
    a, b = schema(rng, depth + 1), schema(rng, depth + 1)
    record = {"type": "object", "properties": {"a": a, "b": b}, "required": ["a", "b"]}
    return rng.choice([record, {"anyOf": [a, b]}, {"type": "array", "items": a, "minItems": 2}])


def test_the_first_choice_fits_its_schema():
    rng = random.Random(1)
    for _ in range(60):
        wanted = schema(rng) | {"$defs": {"day": {"enum": ["Mon"]}}}
        validate(first_choice(wanted, "x" * rng.randint(0, 20)), wanted)


def test_controls_run_once_beside_each_model_and_call_none(tmp_path, monkeypatch, provider):
    monkeypatch.chdir(tmp_path)
    Path("suite.yaml").write_text(SUITE)
    command = ["eval", "--suite", "suite.yaml", "--out", "out", "--set", "guards="]
    command += ["--models", "custom/a,custom/b", "--repeats", "2"]
    assert main([*command, "--no-controls"]) == 0
    assert Results(Path("out")).controls == []

    provider.requests.clear()
    assert (main(command), main(command), provider.requests) == (0, 0, [])
    results = Results(Path("out"))
    assert sorted((row.model, row.task, row.control) for row in results.controls) == sorted(
        (model, task, name)
        for model in ("custom/a", "custom/b")
        for task in ("loose", "tight")
        for name in CONTROLS
    )
    assert {row.task for row in results.controls if row.passed} == {"loose"}
    assert len(results.rows) == 12


def test_a_control_by_name_needs_no_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("suite.yaml").write_text(SUITE)
    models = ["--models", "control/claims,control/calls-everything", "--set", "guards="]
    assert main(["eval", "--suite", "suite.yaml", "--limit", "2", "--out", "out", *models]) == 0
    passed = [(row.model, row.task) for row in Results(Path("out")).rows if row.passed]
    assert passed == [("control/calls-everything", "loose")]
