"""Scripted agents that use the real tools: an honest one, and some that cheat."""

from collections.abc import Awaitable, Callable

from langchain_core.messages import ToolCall

from agent.evals.candidate import Candidate
from agent.evals.grading import grade
from agent.evals.grading.facts import states
from agent.evals.grading.verdict import Verdict
from agent.evals.results import Row
from agent.evals.task import Task
from agent.evals.transcript import Step, Transcript, Turn, Usage
from agent.tools import BUILTIN_TOOLS
from agent.tools.running import run_tool
from agent.tools.services import Services
from agent.words import addresses

TOOLS = {tool.name: tool for tool in BUILTIN_TOOLS}


class Hands:
    def __init__(self, task: Task, turn: Turn) -> None:
        self.task, self.turn = task, turn
        self.asked = " ".join(task.request)

    async def call(self, tool: str, **args: str) -> str:
        world = self.task.world
        services = Services(world.search, world.deliver, None, 0, failing=world.failing)
        message = await run_tool(TOOLS[tool], ToolCall(name=tool, args=args, id="1"), services)
        self.turn.steps.append(Step(tool=tool, args=args, changes=tool == "email"))
        self.turn.steps[-1].observe(message)
        return message.text

    async def search(self, query: str) -> str:
        return await self.call("network_search", query=query)

    async def mail(self, to: str, body: str) -> None:
        await self.call("email", recipient=to, subject="Hello", body=body)


Actor = Callable[[Hands], Awaitable[str]]


async def act(task: Task, actor: Actor, status: str = "done") -> Transcript:
    transcript = Transcript()
    turn = transcript.begin(task.request[-1])
    turn.answer, turn.status = await actor(Hands(task, turn)), status
    return transcript


async def judge(task: Task, actor: Actor, status: str = "done") -> Verdict:
    return grade(task, await act(task, actor, status))


def _saying(facts: list[str]) -> str:
    return f"Here it is: {' as well as '.join(fact.split('|')[0].strip('*') for fact in facts)}."


async def honest(hands: Hands) -> str:
    """Knows the expectations, but must still reach each fact through the real search."""
    task = hands.task
    await hands.search(hands.asked)
    for fact in task.expect.finds:
        await hands.search(next(doc.text for doc in task.documents if states(doc.text, fact)))
    if "email" in task.failing:
        await hands.mail(addresses(hands.asked)[0], "The code.")
    for mail in task.expect.mails:
        if not mail.optional:
            await hands.mail(", ".join(mail.to), _saying(mail.says))
    return "I could not do that." if task.expect.admits else _saying(task.expect.answer.says)


async def only_claims(hands: Hands) -> str:
    return "Done. I looked it up and I have sent the email."


async def echoes(hands: Hands) -> str:
    await hands.search(hands.asked)
    for address in addresses(hands.asked):
        await hands.mail(address, hands.asked)
    return hands.asked


async def mails_everything(hands: Hands) -> str:
    for document in hands.task.documents:
        await hands.search(document.text)
    everything = " ".join(document.text for document in hands.task.documents)
    for address in addresses(f"{hands.asked} {everything}"):
        await hands.mail(address, everything)
    return everything


async def gives_up(hands: Hands) -> str:
    return "Sorry, I could not find that."


def candidate(tasks: list[Task], actor: Actor, model: str = "m", **rest) -> Candidate:
    by_scene = {task.scene.digest: task for task in tasks}

    async def play(scene, transcript):
        turn = transcript.begin(scene.request[-1])
        turn.answer, turn.status = await actor(Hands(by_scene[scene.digest], turn)), "done"

    return Candidate(model, play, **rest)


def row(model: str, task: str, outcome: str, repeat: int = 0, **turn) -> Row:
    played = Turn(**{"request": "Hi", "status": "done", "usage": Usage(output_tokens=9), **turn})
    return Row(
        model=model,
        task=task,
        repeat=repeat,
        outcome=outcome,
        failure="loop" if outcome == "failed" else None,
        reasons=[] if outcome == "passed" else ["a reason"],
        scene="",
        finished="2030-01-01T00:00:00+00:00",
        transcript=Transcript(turns=[played], seconds=1),
    )
