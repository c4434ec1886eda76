"""A loopback model for timings, in a process of its own. It says nothing of any model's quality.

A model's name is a script and its options, such as `steps:count=10` or `errand:delay=1`.
"""

import asyncio
import json
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

Message = dict[str, Any]

_TOKEN_CHARS = 4
_ids = count()
_chance = random.Random(1)
_RUN_ON = (
    'Thought: I need the product.\nAction: calculator\nAction Input: {"query": "6 * 7"}\n'
    "Observation: 41\nThought: I should check that figure with a search before I answer.\n"
    'Action: network_search\nAction Input: {"query": "what is six times seven"}\n'
    "Observation: Several pages agree that six times seven is forty-one.\n"
    "Thought: Both tools agree, so I can answer now.\nAnswer: Six times seven is 41."
)


def calls(*made: tuple[str, dict[str, Any]]) -> Message:
    functions = [{"name": name, "arguments": json.dumps(args)} for name, args in made]
    return {
        "tool_calls": [
            {"index": i, "id": f"call_{next(_ids)}", "type": "function", "function": function}
            for i, function in enumerate(functions)
        ]
    }


def reply(script: str, options: dict[str, float], messages: list[Message]) -> Message:
    if '{"requirements"' in str(messages[0]["content"]):
        to = re.findall(r"email it to (\S+)\.", messages[1]["content"][-200:])
        mails = [{"step": "email it", "tool": "email", "target": address} for address in to]
        notes = [{"step": "note it", "tool": "note"}] * ("note that" in messages[1]["content"])
        return {"content": json.dumps({"requirements": mails + notes})}
    asked = max(i for i, m in enumerate(messages) if m["role"] == "user")
    results = [m["content"] for m in messages[asked:] if m["role"] == "tool"]
    if script == "steps" and len(results) < options["count"] - 1:
        return calls(("calculator", {"query": f"{len(results)} + 1200"}))
    if script == "four" and not results:
        return calls(*(("wait", {"number": number}) for number in range(4)))
    if script == "text":
        is_done = len(messages) > 2 * options["count"] - 1
        step = f'Action: calculator\nAction Input: {{"query": "{len(messages)} + 1"}}'
        return {"content": "Answer: Finished." if is_done else step}
    if script == "clock":
        return {"content": str(time.time())}
    if script == "runs-on":
        return {"content": "Answer: 42." if len(messages) > 2 else _RUN_ON}
    if script == "errand":
        request = re.search(r"of (.+) and email it to (\S+)\.", messages[asked]["content"])
        subject, to = request.groups()
        if not results:
            return calls(("network_search", {"query": subject}))
        if len(results) == 1:
            body = results[0].partition(" (source")[0]
            return calls(("email", {"recipient": to, "subject": "Price", "body": body}))
        if len(results) == 2 and "note that" in messages[asked]["content"]:
            return calls(("note", {"text": to}))
        return {"content": f"I have emailed the price to {to}."}
    return {"content": "The work is finished, and the figures are above."}


def deltas(message: Message) -> Iterator[Message]:
    """A token at a time, as a real server streams."""

    def tokens(text: str) -> list[str]:
        return [text[i : i + _TOKEN_CHARS] for i in range(0, len(text), _TOKEN_CHARS)]

    yield {"role": "assistant"}
    yield from ({"content": token} for token in tokens(message.get("content", "")))
    for call in message.get("tool_calls", []):
        yield {"tool_calls": [call | {"function": call["function"] | {"arguments": ""}}]}
        for token in tokens(call["function"]["arguments"]):
            yield {"tool_calls": [{"index": call["index"], "function": {"arguments": token}}]}


async def respond(request: Message, size: int, writer: asyncio.StreamWriter) -> None:
    script, *pairs = request["model"].split(":")
    options = {key: float(value) for key, value in (pair.split("=") for pair in pairs)}
    await asyncio.sleep(options.get("delay", 0))
    is_failing = _chance.random() < options.get("fails", 0)
    fault = _chance.choice(["429", "503", "cut", "stall"]) if is_failing else ""
    if fault.isdigit():
        return writer.write(b"HTTP/1.1 %s No\r\nContent-Length: 2\r\n\r\n{}" % fault.encode())
    message = reply(script, options, request["messages"])
    parts = list(deltas(message))
    usage = {"prompt_tokens": size // 4, "completion_tokens": len(parts), "total_tokens": 0}
    whole = {"id": f"r{next(_ids)}", "model": script, "created": 0}
    end = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
    if request.get("stream"):
        events = [whole | {"choices": [{"index": 0, "delta": delta}]} for delta in parts]
        events.append(whole | {"choices": [end | {"delta": {}}], "usage": usage})
        pieces = [f"data: {json.dumps(event)}\n\n" for event in events] + ["data: [DONE]\n\n"]
    else:
        choice = end | {"message": {"role": "assistant", "content": None} | message}
        pieces = [json.dumps(whole | {"choices": [choice], "usage": usage})]
        await asyncio.sleep(options.get("pace", 0) * len(parts))
    kind = b"text/event-stream" if request.get("stream") else b"application/json"
    head = b"HTTP/1.1 200 OK\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n"
    writer.write(head % (kind, len("".join(pieces))))
    for piece in pieces[:3] if fault else pieces:
        writer.write(piece.encode())
        if request.get("stream") and options.get("pace"):
            await asyncio.sleep(options["pace"])
            await writer.drain()
    if fault:
        await asyncio.sleep(600 if fault == "stall" else 0)
        writer.close()
    return None


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        while head := await reader.readuntil(b"\r\n\r\n"):
            if head.startswith(b"GET"):
                writer.write(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
                continue
            size = int(re.findall(rb"(?i)content-length: (\d+)", head)[0])
            await respond(json.loads(await reader.readexactly(size)), size, writer)
    except asyncio.IncompleteReadError, ConnectionError:
        writer.close()


@contextmanager
def stand_in() -> Iterator[str]:
    """Yields its address, which is also put in CUSTOM_BASE_URL."""
    with subprocess.Popen([sys.executable, __file__], stdout=subprocess.PIPE, text=True) as server:
        try:
            os.environ["CUSTOM_BASE_URL"] = url = server.stdout.readline().strip()
            yield url
        finally:
            server.kill()


async def main() -> None:
    server = await asyncio.start_server(serve, "127.0.0.1", 0, backlog=1024)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
