"""SmolLM2's native tool format, as a server's chat template and call parser would apply it.

The model's published chat template has no place for tools, so no server offers them for it.
The system prompt is the one that the model was trained with. It is quoted from the model card of
HuggingFaceTB/SmolLM2-1.7B-Instruct (Hugging Face, Apache 2.0).
"""

import json
import re
from typing import Any
from uuid import uuid4

_PROMPT = """\
You are an expert in composing functions. You are given a question and a set of possible functions.
Based on the question, you will need to make one or more function/tool calls to achieve the purpose.
If none of the functions can be used, point it out and refuse to answer.
If the given question lacks the parameters required by the function, also point it out.

You have access to the following tools:
<tools>{tools}</tools>

The output MUST strictly adhere to the following format, and NO other text MUST be included.
The example format is as follows. Please make sure the parameter type is correct. \
If no function call is needed, please make the tool calls an empty list '[]'.
<tool_call>[
{{"name": "func_name1", "arguments": {{"argument1": "value1", "argument2": "value2"}}}},
... (more tool calls as required)
]</tool_call>"""
# That prompt forbids all text, so without this line an agent could never give its answer.
_RESULT = """\
<tool_response>
{content}
</tool_response>
If the request needs another step, make the next call. If not, answer the user in plain text."""
_CALLS = re.compile(r"<tool_call>(.*?)(?:</tool_call>|$)", re.S)


def render(body: dict[str, Any]) -> dict[str, Any]:
    """An OpenAI request with tools, as one of plain messages."""
    messages = [_plain(message) for message in body["messages"]]
    system = _PROMPT.format(tools=json.dumps(body["tools"], ensure_ascii=False))
    if messages[0]["role"] == "system":
        system += "\n\n" + messages.pop(0)["content"]
    rest = {key: value for key, value in body.items() if "tool" not in key}
    return rest | {"messages": [{"role": "system", "content": system}, *messages]}


def _plain(message: dict[str, Any]) -> dict[str, str]:
    content = message.get("content") or ""
    if message["role"] == "tool":
        return {"role": "user", "content": _RESULT.format(content=content)}
    if calls := message.get("tool_calls"):
        written = [
            {"name": function["name"], "arguments": json.loads(function["arguments"])}
            for function in (call["function"] for call in calls)
        ]
        content = f"<tool_call>{json.dumps(written, ensure_ascii=False)}</tool_call>"
    return {"role": message["role"], "content": content}


def read(reply: dict[str, Any], parallel: bool) -> dict[str, Any]:
    """The reply with its calls parsed. Text that is no valid call stays text."""
    choice = reply["choices"][0]
    text = choice["message"].get("content") or ""
    try:
        written = [json.loads(block) for block in _CALLS.findall(text)]
        calls = [
            {
                "id": f"call_{uuid4().hex[:8]}",
                "type": "function",
                "function": {"name": str(call["name"]), "arguments": json.dumps(call["arguments"])},
            }
            for block in written
            for call in (block if isinstance(block, list) else [block])
        ]
    except (ValueError, KeyError, TypeError):
        return reply
    choice["message"]["content"] = _CALLS.sub("", text).strip()
    if calls:
        choice["message"]["tool_calls"] = calls if parallel else calls[:1]
        choice["finish_reason"] = "tool_calls"
    return reply
