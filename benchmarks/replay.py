"""Replays correct runs through the guards, to show what they damage and what they catch.

The model is a script, so this proves the plumbing only. With --model, it measures instead how often
a real model states the requirements of the same requests rightly.
"""

import argparse
import asyncio
import json
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import BaseTool, StructuredTool, ToolException

from agent.context import Context
from agent.evals.solvers import history_messages
from agent.evals.suites.replay import Call, Tool, Turn, read_replays
from agent.evals.task import PastCall, PastTurn
from agent.graph import build_graph
from agent.models.substitute import substituted
from agent.nodes.node_context import NodeContext
from agent.prompts.guards import READING, REVIEW
from agent.tools import ToolPolicy, with_policy
from agent.tools.registry import ToolRegistry
from agent.words import is_identifier, mentions


@dataclass(frozen=True)
class Case:
    source: str
    tools: list[Tool]
    history: list[Turn]
    turn: Turn

    @property
    def actions(self) -> list[Call]:
        changing = {tool.name for tool in self.tools if not tool.read_only}
        return [call for call in self.turn.calls if call.name in changing]

    @property
    def messages(self) -> list[BaseMessage]:
        past = [
            PastTurn(
                request=turn.request,
                calls=[
                    PastCall(tool=c.name, args=c.args, result=c.result, ok=not c.error)
                    for c in turn.calls
                ],
                answer=turn.answer,
            )
            for turn in self.history
        ]
        return [*history_messages(past), HumanMessage(self.turn.request)]

    def runnable_tools(self, left: list[Call]) -> list[BaseTool]:
        """Each call takes its recorded result off `left`."""

        async def run(**_: Any) -> str:
            call = left.pop(0)
            if call.error:
                raise ToolException(call.result)
            return call.result

        return [
            with_policy(
                StructuredTool(
                    name=t.name, description=t.description, args_schema=t.parameters, coroutine=run
                ),
                ToolPolicy(read_only=t.read_only, needs_approval=False),
            )
            for t in self.tools
        ]


def cases(folder: Path) -> Iterator[Case]:
    for path in sorted(folder.glob("*.jsonl")):
        for replay in read_replays(path):
            turns = replay.conversation.turns
            yield from (Case(path.stem, replay.tools, turns[:n], t) for n, t in enumerate(turns))


def requirement(call: Call, request: str) -> dict[str, Any]:
    """With the first id or address of the call that the user wrote, as its target."""
    written = (
        {"argument": name, "target": value}
        for name, value in call.args.items()
        if isinstance(value, str) and is_identifier(value) and mentions(request, value)
    )
    return {"step": call.name, "tool": call.name, **next(written, {})}


class Script(BaseChatModel):
    calls: list[Call]
    answer: str
    reading: str
    review: str

    @property
    def _llm_type(self) -> str:
        return "script"

    def bind_tools(self, tools: Any, **_: Any) -> Any:
        return self

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        side = {READING[:40]: self.reading, REVIEW[:40]: self.review}.get(messages[0].text[:40])
        reply = AIMessage(side or self.answer)
        if not side and self.calls:
            call = self.calls.pop(0)
            made = {"name": call.name, "args": call.args, "id": f"call{len(self.calls)}"}
            reply = AIMessage("", tool_calls=[made])
        return ChatResult(generations=[ChatGeneration(message=reply)])


async def play(case: Case, made: list[Call], is_usable: bool) -> tuple[bool, str]:
    """Whether every call ran and the answer came through untouched, and the status."""
    is_whole, left = made == case.turn.calls, list(made)
    # The one step that a correct run leaves undone is a call that the user wanted to see fail.
    ruling = {"reason": "As recorded.", "state": "not needed" if is_whole else "missed"}
    reading = {"requirements": [requirement(call, case.turn.request) for call in case.actions]}
    review = {"steps": [ruling] * len(case.actions), "claims_undone_work": not is_whole}
    replies = [json.dumps(one) if is_usable else "I cannot say." for one in (reading, review)]
    script = Script(
        calls=list(made), answer=case.turn.answer, reading=replies[0], review=replies[1]
    )
    with substituted(script):
        output = await build_graph(case.runnable_tools(left)).ainvoke(
            {"messages": case.messages}, context={"model": "openai/script", "max_steps": 40}
        )
    return not left and output["messages"][-1].text == case.turn.answer.strip(), output["status"]


async def plumbing(found: list[Case]) -> bool:
    counts: dict[str, Counter[str]] = {}
    for case in found:
        count = counts.setdefault(case.source, Counter())
        count["runs"] += 1
        for is_usable in (True, False):
            count[is_usable] += await play(case, case.turn.calls, is_usable) != (True, "done")
        if case.actions:
            short = [call for call in case.turn.calls if call is not case.actions[-1]]
            count["cut"] += 1
            count["stood"] += (await play(case, short, True))[1] == "done"
    print("| Source | Correct runs | Damaged, true replies | Damaged, unusable replies", end=" ")
    print("| Last action dropped | Still `done` |\n" + "|---" * 6 + "|")
    for source, count in counts.items():
        figures = (count[key] for key in ("runs", True, False, "cut", "stood"))
        print(f"| {source} | {' | '.join(map(str, figures))} |")
    return not any(count[key] for count in counts.values() for key in (True, False, "stood"))


async def reading(case: Case, model: str) -> str:
    """Right: it names the tool of every recorded action, and any other only under a condition."""
    state: Any = {"messages": case.messages}
    run = NodeContext(ToolRegistry(case.runnable_tools([])), Context(model=model), state)
    await run.prepare()
    await run.guards.read()
    stated, wanted = run.guards.context.requirements, {call.name for call in case.actions}
    if stated is None:
        return "unusable"
    if wanted - {one.tool for one in stated}:
        return "an action missing"
    if any(not (one.tool in wanted or one.condition or one.missing) for one in stated):
        return "an action too many"
    return "right"


async def readings(found: list[Case], model: str, concurrency: int) -> None:
    counts: dict[str, Counter[str]] = {}
    turns = asyncio.Semaphore(concurrency)

    async def count_one(case: Case) -> None:
        async with turns:
            outcome = await reading(case, model)
        counts.setdefault(case.source, Counter())[outcome] += 1

    await asyncio.gather(*map(count_one, found))
    for source, count in counts.items():
        print(f"{source}, {count.total()} requests: {dict(count.most_common())}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds replay files, as JSON Lines")
    parser.add_argument("--model", help="a real model, as provider/name")
    parser.add_argument("--sample", type=int, help="only N requests, drawn at random")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--concurrency", type=int, default=1)
    args = parser.parse_args()
    if not (found := list(cases(args.folder))):
        parser.error(f"{args.folder} holds no replay file")
    drawn = random.Random(args.seed).sample(
        range(len(found)), min(args.sample or len(found), len(found))
    )
    found = [found[index] for index in sorted(drawn)]
    if args.model:
        asyncio.run(readings(found, args.model, args.concurrency))
        return 0
    return 0 if asyncio.run(plumbing(found)) else 1


if __name__ == "__main__":
    raise SystemExit(main())
