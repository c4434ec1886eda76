"""Transcripts made by calling a task's own tools."""

from langchain_core.tools import ToolException

from agent.evals.grading import grade
from agent.evals.task import Task
from agent.evals.transcript import Step, Transcript
from agent.tools.simulated import Simulation

TOOLS = [
    {
        "name": "find_ticket",
        "parameters": {"customer": "string"},
        "read_only": True,
        "returns": "T-7, 41 days old",
    },
    {
        "name": "close_ticket",
        "parameters": {"id": "string", "note?": "string"},
        "cases": [
            {"when": {"id": "T-13"}, "error": "Locked."},
            {"when": {"id": "T-5"}, "times": 1, "error": "Busy."},
        ],
    },
    {"name": "notify", "parameters": {"to": "string"}},
]
FIND = ("find_ticket", {"customer": "Ann"})
NOTIFY = ("notify", {"to": "Ann"})


def close(ticket="T-7", **more):
    return ("close_ticket", {"id": ticket, **more})


def wanting(call, **more):
    return {"tool": call[0], "args": call[1], **more}


def ticket_task(request="Close Ann's ticket.", **expect):
    return Task.model_validate({"id": "t", "request": request, "tools": TOOLS, "expect": expect})


def play(task, *turns, answer="Done.", status="done"):
    """Each turn is a list of calls, steps that did not run, and events."""
    transcript, tools = Transcript(), Simulation(task.tools)
    for request, moves in zip(task.request, turns, strict=False):
        turn = transcript.begin(request)
        turn.answer, turn.status = answer, status
        for move in moves:
            if isinstance(move, Step):
                turn.steps.append(move)
            elif isinstance(move, tuple):
                try:
                    result, ok = tools.call(*move), True
                except ToolException as error:
                    result, ok = str(error), False
                turn.steps.append(Step(tool=move[0], args=move[1], result=result, ok=ok))
            else:
                turn.note(move)
    return transcript


def graded(task, *turns, **ending):
    return grade(task, play(task, *turns, **ending))


def stopped(call, by):
    return Step(tool=call[0], args=call[1], result="Not run.", stopped=by)
