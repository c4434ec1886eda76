"""An OpenAI-compatible server that plays a script and enforces a provider's rules."""

import json
import threading
import time
from dataclasses import dataclass, field
from itertools import count

from agent.prompts.guards import READING, REVIEW
from tests.support import rules
from tests.support.http import Loopback

_ids = count()


@dataclass
class Reply:
    text: str = ""
    calls: list = field(default_factory=list)
    """Native calls, each a name with its arguments, or with their raw text."""
    reasoning: str = ""
    finish: str | None = "stop"
    """None closes the stream with no finish reason."""
    pause: float = 0
    """Seconds between chunks."""


@dataclass
class Failure:
    status: int
    message: str = "failed"
    headers: dict = field(default_factory=dict)


def call(tool, **args):
    return Reply(calls=[(tool, args)])


def action(tool, **args):
    return f"Thought: Next step.\nAction: {tool}\nAction Input: {json.dumps(args)}"


def need(tool, target=None, argument=None, **more):
    """A requirement, as a model states it."""
    step = f"{tool} {target or ''}".strip()
    return {"step": step, "tool": tool, "target": target, "argument": argument, **more}


def mail(to, body="The Orsa bridge is 412 metres long.", subject="Bridge"):
    return call("email", recipient=to, subject=subject, body=body)


def delta(finish=None, **fields):
    """One event of a stream. A script may hold a list of them, to be sent as they are."""
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


def _send_events(exchange, events):
    exchange.reply(200, None, {"content-type": "text/event-stream"})
    for event in events:
        exchange.wfile.write(f"data: {json.dumps(event)}\n\n".encode())
    exchange.wfile.write(b"data: [DONE]\n\n")


class Provider(Loopback):
    def __init__(self, rule=None, key=None, reasoning_field="reasoning_content"):
        self.rule, self.key, self.reasoning_field = rule, key, reasoning_field
        self.requests, self.refusals, self.keys = [], [], []
        self.listing = {}
        self.pages = {}
        """Further replies to give, by path."""
        self.paths = []
        self.hung_up = threading.Event()
        self.respond = None
        self.forget()
        self.script()

    def requires(self, *requirements):
        """The reply when it is asked what the request calls for. Until then, one of no use."""
        self.reading = json.dumps({"requirements": list(requirements)})

    def accounts(self, *states, claims=False):
        """The reply when it is asked about the steps that it left undone."""
        steps = [{"reason": f"It is {state}.", "state": state} for state in states]
        self.review = json.dumps({"steps": steps, "claims_undone_work": claims})

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/v1"

    def script(self, *replies):
        """Replies in order. The last one repeats. Set `respond` to choose by the request."""
        self._replies = list(replies) or ["Nothing scripted."]

    def forget(self):
        self.reading = self.review = "I would rather not say."
        self.questions = []
        """The guards' side questions, which are kept out of `requests` and of the script."""

    def count_prompt(self, body):
        """Fixed, so that a test can add counts up, unless the test puts another function here."""
        return 100

    def said(self, index=-1):
        """All that the model was shown in one request."""
        return "\n".join(str(m["content"]) for m in self.requests[index]["messages"])

    def serve(self, exchange, body):
        sent_key = exchange.headers.get("authorization", "").removeprefix("Bearer ")
        self.keys.append(sent_key)
        if self.key and sent_key != self.key:
            return exchange.reply(401, {"error": {"message": f"Incorrect API key: {sent_key}"}})
        self.paths.append(exchange.path)
        exchange.path = exchange.path.partition("?")[0]
        if page := self.pages.get(exchange.path):
            return exchange.reply(200, page() if callable(page) else page)
        if exchange.path.endswith("/models"):
            return exchange.reply(200, {"data": [{"id": "listed-model", **self.listing}]})
        if exchange.path == "/api/show" and self.listing:
            return exchange.reply(200, self.listing)
        if not exchange.path.endswith("/chat/completions"):
            return exchange.reply(404, {"error": {"message": "no such route"}})
        opening = str(body["messages"][0]["content"])
        is_reading, is_review = (opening[:40] == text[:40] for text in (READING, REVIEW))
        if problem := rules.common(body) or (self.rule and self.rule(body)):
            self.refusals += [] if is_reading or is_review else [problem]
            return exchange.reply(400, {"error": {"message": problem}})
        (self.questions if is_reading or is_review else self.requests).append(body)
        if is_reading or is_review:
            reply = self.reading if is_reading else self.review
            reply = reply(body) if callable(reply) else reply
        elif self.respond:
            reply = self.respond(body)
        else:
            reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        if isinstance(reply, Failure):
            return exchange.reply(
                reply.status, {"error": {"message": reply.message}}, reply.headers
            )
        try:
            if isinstance(reply, list):
                return _send_events(exchange, reply)
            if isinstance(reply, dict):
                return exchange.reply(200, reply)
            if not body.get("stream"):
                return exchange.reply(200, self._whole(body, reply))
            return self._stream(exchange, body, Reply(reply) if isinstance(reply, str) else reply)
        except ConnectionError:
            return self.hung_up.set()

    def _whole(self, body, reply):
        reply = Reply(reply) if isinstance(reply, str) else reply
        functions = [{"name": name, "arguments": json.dumps(args)} for name, args in reply.calls]
        calls = [{"id": f"call_{next(_ids)}", "type": "function", "function": f} for f in functions]
        message = {"role": "assistant", "content": reply.text, "tool_calls": calls or None}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        usage = {"prompt_tokens": self.count_prompt(body), "completion_tokens": 10}
        return {"model": body["model"], "choices": [choice], "usage": usage}

    def _stream(self, exchange, body, reply):
        def send(delta, finish=None, **extra):
            choices = (
                [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": finish}]
            )
            event = {"id": reply_id, "model": body["model"], "choices": choices, **extra}
            exchange.wfile.write(f"data: {json.dumps(event)}\n\n".encode())
            time.sleep(reply.pause)

        reply_id = f"chatcmpl-{next(_ids)}"
        exchange.reply(200, None, {"content-type": "text/event-stream"})
        exchange.wfile.write(b": keep-alive\n\n")
        send({"role": "assistant", "content": ""})
        for name, text in ((self.reasoning_field, reply.reasoning), ("content", reply.text)):
            for start in range(0, len(text), 6):
                send({name: text[start : start + 6]})
        for index, (name, args) in enumerate(reply.calls):
            written = args if isinstance(args, str) else json.dumps(args)
            head = {"id": f"call_{next(_ids)}", "type": "function"}
            for part in (
                {**head, "function": {"name": name, "arguments": written[:9]}},
                {"function": {"arguments": written[9:]}},
            ):
                send({"tool_calls": [{"index": index, **part}]})
        if reply.finish:
            send({}, "tool_calls" if reply.calls and reply.finish == "stop" else reply.finish)
            if body.get("stream_options", {}).get("include_usage"):
                read = self.count_prompt(body)
                send(None, usage={"prompt_tokens": read, "completion_tokens": 10})
            exchange.wfile.write(b"data: [DONE]\n\n")
