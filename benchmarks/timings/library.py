"""The graph, called from Python through a real HTTP client, beside LangChain's `create_agent`."""

import asyncio
import json
import os
import re
import time
from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import median
from typing import Any

import openai
from langchain.agents import create_agent
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI

from agent import build_graph
from agent.prompts.guards import READING
from agent.tools import BUILTIN_TOOLS, auto_approved, calculator, read_only
from timings import Row, alternating

TASK = ["Work through the sums."]
_loop = asyncio.Runner()


def pair(
    model: str, messages: list[Any], tools: list[Any], expected: int, is_streamed: bool = False
) -> list[Callable[[], None]]:
    """Our run and the peer's. Each checks that it added the expected number of messages."""
    chat = ChatOpenAI(model=model, base_url=os.environ["CUSTOM_BASE_URL"], api_key="none")
    settings = {"model": f"custom/{model}", "max_steps": 200}
    given = {"messages": messages}

    def runner(agent: Any, **options: Any) -> Callable[[], None]:
        async def streamed() -> Any:
            parts = agent.astream(given, stream_mode=["messages", "values"], **options)
            return [data async for mode, data in parts if mode == "values"][-1]

        def run() -> None:
            output = _loop.run(streamed() if is_streamed else agent.ainvoke(given, **options))
            assert len(output["messages"]) == len(messages) + expected, output["messages"][-1]
            assert output.get("status", "done") == "done", output["messages"][-1]

        return run

    return [runner(build_graph(tools), context=settings), runner(create_agent(chat, tools))]


def steps() -> Iterator[Row]:
    for count, rounds in ((10, 41), (100, 5)):
        runs = pair(f"steps:count={count}", TASK, BUILTIN_TOOLS[:4], 2 * count - 1)
        ours, peer = alternating(*runs, rounds=rounds, clock=time.process_time)
        scale = 1000 / count
        yield Row(f"CPU a step, {count} steps", ours * scale, peer * scale, "create_agent", "ms", 1)
    for count in (5, 300):
        runs = pair("steps:count=10", TASK, own_tools(count), 19, is_streamed=True)
        ours, peer = alternating(*runs, rounds=15, clock=time.process_time)
        work = f"CPU a streamed step, {count} tools of one's own"
        yield Row(work, ours * 100, peer * 100, "create_agent", "ms", 1)


def own_tools(count: int) -> list[Any]:
    def work(query: str, limit: int = 5) -> str:
        return query

    names = ["calculator", *(f"update_record_{number}" for number in range(1, count))]
    made = [StructuredTool.from_function(work, name=n, description=f"Runs {n}.") for n in names]
    return [read_only(made[0]), *made[1:]]


def inputs() -> Iterator[Row]:
    prose = "The committee met on the quay and counted 14 boats. "
    turn = [("user", f"What of it? {prose}"), ("assistant", prose * 4)]
    for work, messages in {
        "A greeting": ["Hello"],
        "A request of 80 KB": [f"Summarise this: {prose * 1500}"],
        "A request of 900 KB": [f"Summarise this: {prose * 17000}"],
        "A thread of 1,000 turns": [*turn * 1000, "Hello"],
    }.items():
        ours, peer = alternating(*pair("answer", messages, BUILTIN_TOOLS[:4], 1), rounds=11)
        yield Row(work, ours * 1000, peer * 1000, "create_agent", "ms")


def parallel() -> Iterator[Row]:
    @read_only
    async def wait(number: int) -> int:
        """Takes a second."""
        await asyncio.sleep(1)
        return number

    ours, peer = alternating(*pair("four", TASK, [wait], 6), rounds=2)
    yield Row("Four calls of 1 s in one reply", ours, peer, "create_agent", target=1.1)


def guard_wait() -> Iterator[Row]:
    """Each model call takes a second, and the stand-in serves calls side by side."""

    @read_only
    def network_search(query: str) -> str:
        """Searches."""
        return "It costs 12 euros."

    @auto_approved
    def email(recipient: str, subject: str, body: str) -> str:
        """Sends a mail."""
        return "Sent."

    tools, errand = [network_search, email], "Find the price of tea and email it to a@example.com."
    ours, peer = alternating(*pair("errand:delay=1", [errand], tools, 5), rounds=3)
    yield Row("A guarded search and mail, 1 s a call", ours, peer, "create_agent", target=1.05)

    async def first_word(agent: Any, **options: Any) -> float:
        start, parts = time.perf_counter(), agent.astream({"messages": ["Hello"]}, **options)
        return [time.perf_counter() - start async for part, _ in parts if part.text][0]  # noqa: RUF015

    model = "answer:delay=1:pace=0.02"
    chat = ChatOpenAI(model=model, base_url=os.environ["CUSTOM_BASE_URL"], api_key="none")
    agents = (build_graph(tools, model=f"custom/{model}"), create_agent(chat, tools))
    waits = [
        [_loop.run(first_word(one, stream_mode="messages")) for one in agents] for _ in range(3)
    ]
    times = map(median, zip(*waits, strict=True))
    yield Row("The first word of a greeting, 1 s a call", *times, "create_agent")


def run_on() -> Iterator[Row]:
    """The reply comes at 50 tokens a second. Its first action is a fifth of it."""
    model, graph = "runs-on:pace=0.02", build_graph()
    client = openai.OpenAI(base_url=os.environ["CUSTOM_BASE_URL"], api_key="none")

    def ours() -> None:
        settings = {"model": f"custom/{model}", "tool_calling": "text"}
        output = graph.invoke({"messages": TASK}, context=settings)
        assert output["messages"][-1].text == "42." and output["usage"]["estimated"]

    def waiting() -> None:
        messages = [{"role": "user", "content": TASK[0]}]
        while True:
            reply = (
                client.chat.completions.create(model=model, messages=messages).choices[0].message
            )
            if not (step := re.search("Action Input: (.*)", reply.content)):
                return
            result = calculator.invoke(json.loads(step[1]))
            messages += [reply.to_dict(), {"role": "user", "content": result}]

    times = alternating(ours, waiting, rounds=2)
    yield Row("A reply that runs on past its action", *times, "a loop that waits", target=0.5)


def prefix() -> Iterator[Row]:
    prompts: list[str] = []

    class Recorder(BaseCallbackHandler):
        def on_chat_model_start(self, _: Any, messages: Any, tags: Any = (), **kwargs: Any) -> None:
            # A step's request as it is sent. A side question has a prefix of its own.
            if "nostream" in (tags or ()) and READING[:40] not in messages[0][0].text:
                turns = [f"{m.type}{getattr(m, 'tool_calls', '')}{m.text}" for m in messages[0]]
                prompts.append(f"{kwargs['invocation_params'].get('tools')}{''.join(turns)}")

    for mode, script in {"native": "steps", "text": "text", "json": "text"}.items():
        prompts.clear()
        settings = {"model": f"custom/{script}:count=10", "tool_calling": mode}
        build_graph().invoke({"messages": TASK}, {"callbacks": [Recorder()]}, context=settings)
        kept = sum(len(os.path.commonprefix(two)) for two in pairwise(prompts))  # noqa: RUF071
        sent = sum(map(len, prompts[:-1]))
        yield Row(f"Previous requests, {mode} mode", sent, kept, "repeated as prefix", "chars", 1)
