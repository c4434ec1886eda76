"""What each real provider refuses. A rule returns the text of its 400, or None."""

import re
from itertools import pairwise


def common(body):
    messages = body["messages"]
    owed = []
    for message in messages:
        if message["role"] == "tool":
            if message["tool_call_id"] not in owed:
                return "a tool message must answer a preceding tool call"
            if not isinstance(message["content"], str):
                return "a tool message's content must be text"
            owed.remove(message["tool_call_id"])
        elif owed:
            return "tool_calls must be followed by a tool message for each call"
        elif message.get("tool_calls") == []:
            return "tool_calls must not be empty"
        else:
            owed = [call["id"] for call in message.get("tool_calls", [])]
    if owed:
        return "tool_calls must be followed by a tool message for each call"
    for tool in body.get("tools", []):
        if "function" in tool and not re.fullmatch(
            r"[a-zA-Z0-9_-]{1,64}", tool["function"]["name"]
        ):
            return "Invalid 'tools[0].function.name': string does not match pattern"
        if "function" in tool and "properties" not in tool["function"]["parameters"]:
            return "Invalid schema for function: object schema missing properties"
    if body.get("tools") == []:
        return "tools must not be empty"
    if "stream_options" in body and not body.get("stream"):
        return "stream_options needs stream"
    return None


def deepseek(body):
    if body["model"] not in {"deepseek-flash", "deepseek-v4-flash", "deepseek-v4-pro"}:
        return "Model Not Exist"
    if body.get("response_format", {}).get("type") == "json_schema":
        return "This response_format type is unavailable now"
    if body.get("thinking", {}).get("type") == "disabled":
        return None
    if body.get("tool_choice", "auto") not in ("auto", "none"):
        return "Thinking mode does not support this tool_choice"
    for message in body["messages"]:
        needs_it = message["role"] == "assistant" and ("tools" in body or "tool_calls" in message)
        if needs_it and "reasoning_content" not in message:
            return "The `reasoning_content` in the thinking mode must be passed back to the API."
    return None


def openai(body):
    if len(body.get("tools", [])) > 128:
        return "Invalid 'tools': array too long. Expected an array with maximum length 128."
    if any("reasoning_content" in message for message in body["messages"]):
        return "Unknown parameter: reasoning_content"
    if not body["model"].startswith(("gpt-5", "gpt-6")):
        return None
    effort = body.get("reasoning_effort")
    if unsupported := {"stop", "max_tokens"} & body.keys():
        return f"Unsupported parameter: {unsupported.pop()}"
    if effort == "none" and body["model"] != "gpt-6-luna":
        return "reasoning_effort does not support 'none' with this model"
    if effort != "none" and body.get("temperature", 1) != 1:
        return "Unsupported value: 'temperature'"
    if body["model"] == "gpt-6-luna" and "tools" in body and effort != "none":
        return "Function tools with reasoning_effort are not supported"
    return None


def ollama(body):
    if "deepseek-r1" in body["model"] and "tools" in body:
        return f"registry.ollama.ai/library/{body['model']} does not support tools"
    # The real server loses these silently, which is worse than a refusal.
    for message in body["messages"]:
        if "deepseek-r1" in body["model"] and message["role"] == "tool":
            return "the template renders no tool role"
        if message.get("tool_calls") and message.get("content"):
            return "the template drops the calls of a turn that has text"
    if "temperature" not in body:
        return "the temperature would be 1.0"
    return None


def no_tools(body):
    if "tools" in body or any(m["role"] == "tool" or "tool_calls" in m for m in body["messages"]):
        return "this model does not support tools"
    roles = [message["role"] for message in body["messages"]]
    if any(role == following for role, following in pairwise(roles)):
        return "successive user or assistant messages are not supported"
    return None


def text_only(body):
    return "response_format is not supported" if "response_format" in body else no_tools(body)


def mistral(body):
    for before, message in pairwise(body["messages"]):
        if (before["role"], message["role"]) == ("tool", "user"):
            return "Unexpected role 'user' after role 'tool'"
        for call in message.get("tool_calls", []):
            if not re.fullmatch("[a-zA-Z0-9]{9}", call["id"]):
                return (
                    f"Tool call id was {call['id']} but must be a-z, A-Z, 0-9, with a length of 9."
                )
    return None


def kimi(body):
    if any("tool_calls" in m and not m.get("reasoning_content") for m in body["messages"]):
        return "thinking is enabled but reasoning_content is missing in assistant tool call message"
    return None


def gemini(body):
    for message in body["messages"]:
        if "tool_calls" in message and "extra_content" not in message["tool_calls"][0]:
            return "Function call is missing a thought_signature in functionCall parts."
    return None


def lm_studio(body):
    if any(message["content"] is None for message in body["messages"]):
        return "Invalid 'content': 'content' field must be a string or an array of objects."
    return None


def gemma(body):
    return "System role not supported" if body["messages"][0]["role"] == "system" else None


def without(field):
    return lambda body: f"Unknown parameter: '{field}'." if field in body else None


def no_streaming(body):
    return "Cannot use tools with stream" if body.get("stream") and "tools" in body else None


def no_images(body):
    return "This model does not support image input" if "image_url" in str(body) else None


def short_context(body):
    is_over = len(str(body["messages"])) > 8000
    return "This model's maximum context length is 2048 tokens" if is_over else None
