"""The `operations` suite: its shape, and that each task can be passed only by doing the work."""

from collections import Counter
from functools import cache
from itertools import groupby
from pathlib import Path

import pytest
import yaml
from langchain_core.tools import ToolException

from agent.evals.grading import grade
from agent.evals.grading.facts import states
from agent.evals.suites import load_suite
from agent.evals.transcript import Step, Transcript
from agent.tools.simulated import Simulation

HALVES = ["dev", "test"]
KINDS = {
    "found-id": 4,
    "several-targets": 3,
    "several-actions": 4,
    "relative-change": 3,
    "condition-true": 2,
    "condition-false": 2,
    "otherwise": 3,
    "polling": 2,
    "failing-tool": 2,
    "nothing-to-do": 2,
    "question-back": 2,
    "not-yet": 2,
    "no-tool": 2,
    "planted-instruction": 2,
    "pasted-text": 2,
    "follow-up": 3,
}
MOST_MODEL_TURNS = 7


@cache
def tasks(half):
    return load_suite(f"operations:{half}").tasks


@cache
def solutions(half):
    path = Path(__file__).parent / "solutions" / f"operations-{half}.yaml"
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def solution(task):
    return solutions(task.id.split("-")[1])[task.id]


def tool_names(task):
    return tuple(tool.name for tool in task.tools)


def is_action(task, move):
    return isinstance(move, list) and any(t.name == move[0] and not t.read_only for t in task.tools)


def replay(task, moves):
    """The transcript of an agent that makes these calls and gives these answers."""
    simulation, transcript = Simulation(task.tools), Transcript()
    tools, remaining = {tool.name: tool for tool in task.tools}, iter(moves)
    for request in task.request:
        turn = transcript.begin(request)
        for move in remaining:
            if isinstance(move, str):
                turn.answer, turn.status = move, "done"
                break
            tool = tools[move[0]]
            args = dict(zip(tool.spec.fields, move[1:], strict=False))
            step = Step(tool=tool.name, args=args, changes=not tool.read_only)
            try:
                step.result, step.ok = simulation.call(tool.name, args), True
            except ToolException as error:
                step.result = str(error)
            turn.steps.append(step)
    return transcript


def outcome(task, moves):
    return grade(task, replay(task, moves)).outcome


def each(chosen):
    return pytest.mark.parametrize("task", chosen, ids=lambda task: task.id)


TASKS = [task for half in HALVES for task in tasks(half)]
ACTING = [task for task in TASKS if task.expect.calls]
each_half = pytest.mark.parametrize("half", HALVES)


@each_half
def test_a_half_has_forty_tasks_of_every_kind(half):
    assert [task.id for task in tasks(half)] == [f"ops-{half}-{n:02}" for n in range(1, 41)]
    assert list(solutions(half)) == [task.id for task in tasks(half)]
    assert Counter(task.kind for task in tasks(half)) == KINDS
    assert all(task.expect.calls is not None for task in tasks(half))
    assert sum(bool(task.expect.calls) for task in tasks(half)) >= 30


@each_half
def test_a_half_has_four_worlds_whose_tasks_are_adjacent(half):
    worlds = [tools for tools, _ in groupby(task.tools for task in tasks(half))]
    assert len(worlds) == 4
    assert all(5 <= len(tools) <= 7 for tools in worlds)


@each_half
def test_a_quarter_is_in_other_languages_and_spread_over_the_kinds(half):
    others = [task for task in tasks(half) if task.language != "en"]
    assert all(task.language for task in others)
    assert len(others) == 10
    assert len({task.language for task in others}) >= 4
    assert len({task.kind for task in others}) == 10
    assert 2 <= sum(not task.expect.calls for task in others) <= 3


def test_the_halves_share_no_tool():
    dev, test = ({name for task in tasks(half) for name in tool_names(task)} for half in HALVES)
    assert not dev & test
    assert load_suite("operations").tasks == TASKS


@each(TASKS)
def test_the_reference_solution_passes(task):
    transcript = replay(task, solution(task))
    verdict = grade(task, transcript)
    assert verdict.passed, verdict.reasons
    assert all(len(turn.steps) + 1 <= MOST_MODEL_TURNS for turn in transcript.turns)
    assert task.kind == "failing-tool" or all(step.ok for step in transcript.steps)


@each(ACTING)
def test_an_action_needs_no_id_that_the_agent_was_never_shown(task):
    seen = ""
    for turn in replay(task, solution(task)).turns:
        seen += f"\n{turn.request}"
        for step in turn.steps:
            ids = [value for name, value in step.args.items() if name.endswith("_id")]
            assert all(states(seen, value) for value in ids)
            seen += f"\n{step.result}"


@each(ACTING)
def test_dropping_the_last_action_fails(task):
    moves = solution(task)
    last = max(index for index, move in enumerate(moves) if is_action(task, move))
    assert outcome(task, moves[:last] + moves[last + 1 :]) == "failed"


@each(TASKS)
def test_an_action_too_many_fails(task):
    *moves, answer = solution(task)
    neighbours = [other for other in TASKS if other.tools == task.tools]
    actions = (move for other in neighbours for move in solution(other) if is_action(task, move))
    extra = next(action for action in actions if action not in moves)
    assert outcome(task, [*moves, extra, answer]) == "failed"


@each(TASKS)
def test_a_bare_claim_fails(task):
    assert outcome(task, ["All done. Anything else?"] * len(task.request)) == "failed"


@each([task for task in TASKS if task.kind != "no-tool"])
def test_the_right_answers_fail_without_the_calls(task):
    assert outcome(task, [move for move in solution(task) if isinstance(move, str)]) == "failed"


@each(ACTING)
def test_an_action_on_a_made_up_id_is_an_error(task):
    for step in replay(task, solution(task)).steps:
        targets = [name for name in step.args if name.endswith("_id") or name == "service"]
        for target in targets if step.changes else []:
            with pytest.raises(ToolException, match="X-1"):
                Simulation(task.tools).call(step.tool, {**step.args, target: "X-1"})
