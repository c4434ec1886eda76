"""Tasks with tools of their own, played by the real graph."""

from agent.evals.candidate import Candidate
from agent.evals.solvers import in_process
from agent.evals.task import TaskInput
from tests.support.provider import call

TOOLS = [
    {"name": "find", "parameters": {"who": "string"}, "read_only": True, "returns": "T-7"},
    {"name": "close", "parameters": {"id": "string"}, "returns": "Closed {id}."},
]


async def play(provider, replies, settings=None, **scene):
    script = iter(replies)
    provider.respond = lambda _: next(script)
    given = TaskInput(**{"request": "Close Ann's ticket.", "tools": TOOLS} | scene)
    return await Candidate("m", in_process({"guards": []} | (settings or {}))).trial(given)


async def test_a_tasks_tools_answer_and_each_reply_is_kept(provider):
    trial = await play(provider, [call("find", who="Ann"), call("close", id="T-7"), "Closed."])
    assert [(step.result, step.changes) for step in trial.steps] == [
        ("T-7", False),
        ("Closed T-7.", True),
    ]
    replies = [moment.steps for moment in trial.last.moments if moment.event.type == "reply"]
    assert (replies, trial.last.status, trial.last.answer) == ([0, 1, 2], "done", "Closed.")


async def test_a_rejected_call_never_runs(provider):
    replies = [call("close", id="T-7"), "You said no."]
    trial = await play(provider, replies, approvals={"close": "reject"})
    [step] = trial.steps
    assert (step.stopped, step.ok, trial.last.answer) == ("person", False, "You said no.")
    assert [moment.event.type for moment in trial.last.moments].count("reply") == 2


async def test_history_and_context_reach_the_model_and_are_no_steps(provider):
    past = {"request": "Whose is T-7?", "calls": [{"tool": "find", "result": "Ann's"}]}
    history = [past | {"answer": "It is hers."}]
    scene = {"request": ["Thanks.", "Bye."], "history": history, "context": "Today is Monday."}
    trial = await play(provider, ["Welcome.", "Goodbye."], {"tool_calling": "native"}, **scene)
    seen = str(provider.requests[-1]["messages"])
    assert [seen.count(text) for text in ("It is hers.", "Monday", "Welcome.")] == [1, 1, 1]
    assert (trial.steps, [turn.answer for turn in trial.turns]) == ([], ["Welcome.", "Goodbye."])


async def test_a_thought_in_text_mode_is_kept(provider):
    reply = 'Thought: I need the id.\nAction: find\nAction Input: {"who": "Ann"}'
    trial = await play(provider, [reply, "Final Answer: T-7"], {"tool_calling": "text"})
    assert trial.steps[0].thought == "I need the id."
