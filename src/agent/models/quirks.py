"""Where OpenAI-compatible servers depart from OpenAI. A quirk is learnt from a server's refusal."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from agent.digest import digest
from agent.prompts import protocol as say

Body = dict[str, Any]

KEPT_REASONING = "kept_reasoning"
"""An entry's own reasoning, which leaves only for a server that demands it."""


@dataclass(frozen=True)
class Quirk:
    refusal: str
    """A pattern for the server's words."""
    mend: Callable[[Body], Body]
    models: str = ""
    """A pattern for the ids of the models that are known to have it."""
    lasts: bool = True
    """False if the refusal may have been about one request's content alone."""


def _without(field: str, body: Body) -> Body:
    return {key: value for key, value in body.items() if key != field}


def _each(change: Callable[[Body], Body]) -> Callable[[Body], Body]:
    return lambda body: body | {"messages": list(map(change, body["messages"]))}


def _completion_limit(body: Body) -> Body:
    limit = body.get("max_tokens")
    return _without("max_tokens", body) | {"max_completion_tokens": limit} if limit else body


def _reasoning_back(body: Body) -> Body:
    def change(entry: Body) -> Body:
        is_ours = entry["role"] == "assistant"
        return entry | {"reasoning_content": entry.get(KEPT_REASONING, "")} if is_ours else entry

    return _each(change)(body) if "tools" in body else body


def _signed(entry: Body) -> Body:
    """Google's own stand-in for a signature, for a call that another model made."""
    if not (calls := entry.get("tool_calls")):
        return entry
    mark = {"extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}}
    return entry | {"tool_calls": [mark | calls[0], *calls[1:]]}


def _short_ids(entry: Body) -> Body:
    def short(given: str) -> str:
        return given if re.fullmatch("[A-Za-z0-9]{9}", given) else digest(given)[:9]

    if entry["role"] == "tool":
        return entry | {"tool_call_id": short(entry["tool_call_id"])}
    calls = [call | {"id": short(call["id"])} for call in entry.get("tool_calls", [])]
    return entry | {"tool_calls": calls} if calls else entry


def _bridged(body: Body) -> Body:
    entries: list[Body] = []
    for entry in body["messages"]:
        if entry["role"] == "user" and entries and entries[-1]["role"] == "tool":
            entries.append({"role": "assistant", "content": say.NOTED})
        entries.append(entry)
    return body | {"messages": entries}


def _system_as_user(body: Body) -> Body:
    match body["messages"]:
        case [{"role": "system", "content": system}, {"role": "user", "content": str(text)}, *rest]:
            return body | {"messages": [{"role": "user", "content": f"{system}\n\n{text}"}, *rest]}
    return body


def _text_only(entry: Body) -> Body:
    if not isinstance(entry["content"], list):
        return entry
    texts = (part.get("text", say.UNSEEN) for part in entry["content"])
    return entry | {"content": "\n".join(texts)}


def _calls_alone(entry: Body) -> Body:
    return entry | {"content": ""} if entry.get("tool_calls") else entry


def _whole(body: Body) -> Body:
    return _without("stream_options", body) | {"stream": False}


QUIRKS = [
    Quirk("stream_options|include_usage", partial(_without, "stream_options")),
    Quirk("temperature", partial(_without, "temperature")),
    Quirk("chat_template_kwargs", partial(_without, "chat_template_kwargs")),
    Quirk("max_completion_tokens", _completion_limit),
    Quirk("reasoning_content", _reasoning_back, "^deepseek/|kimi"),
    Quirk("thought_signature", _each(_signed)),
    Quirk("length of 9", _each(_short_ids)),
    Quirk("after role 'tool'|roles must alternate", _bridged),
    Quirk("(system|developer) (role|instruction|message)s? .{0,20}not", _system_as_user),
    # Qwen's template on Ollama silently drops the calls of a turn that has text.
    Quirk(r"content\b.{0,60}(null|string|required)", _each(_calls_alone), "^ollama/"),
    Quirk("image|vision|modal|audio|content.{0,40}(type|string)", _each(_text_only), lasts=False),
    Quirk(r"stream(ing)?\b.{0,40}(not |un)supported|(support|tools with) stream", _whole),
]


def known(model: str) -> list[Quirk]:
    return [quirk for quirk in QUIRKS if quirk.models and re.search(quirk.models, model, re.I)]


def mended(body: Body, quirks: list[Quirk]) -> Body:
    for quirk in quirks:
        body = quirk.mend(body)
    return _each(lambda e: _without(KEPT_REASONING, e) if KEPT_REASONING in e else e)(body)


def suspected(refusal: str, body: Body, quirks: list[Quirk]) -> Quirk | None:
    """One more quirk that the refusal points to, and that would change the request."""
    sent = mended(body, quirks)
    fitting = (q for q in QUIRKS if q not in quirks and re.search(q.refusal, refusal, re.I))
    return next((quirk for quirk in fitting if mended(body, [*quirks, quirk]) != sent), None)
