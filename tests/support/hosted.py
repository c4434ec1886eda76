"""Anthropic's, Google's and Bedrock's APIs. Each calls `calculator`, signs its thought, and
refuses a request that breaks its rules."""

import json
import struct
from binascii import crc32

from tests.support.http import Loopback

SIGNATURE, KEY, SUM = "c2lnbmVk", "the-secret-key", {"query": "6*7"}


class Hosted(Loopback):
    def __init__(self):
        self.requests, self.refusals, self.failures = [], [], []

    def serve(self, exchange, body):
        self.requests.append(body)
        if not any(KEY in value for value in exchange.headers.values()):
            return self.fail(exchange, 401, "invalid key")
        if self.failures:
            return self.fail(exchange, *self.failures.pop(0))
        if problem := self.problem(body):
            self.refusals.append(problem)
            return self.fail(exchange, 400, problem)
        return self.reply(exchange, body, is_due="6*7 = 42" not in json.dumps(body))

    def fail(self, exchange, status, message):
        error = {"type": "error", "code": status, "message": message}
        exchange.reply(status, {"type": "error", "error": error, "message": message})


def _send(exchange, events, is_named=False):
    exchange.reply(200, None, {"content-type": "text/event-stream"})
    for event in events:
        name = f"event: {event['type']}\n" if is_named else ""
        exchange.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())


class Anthropic(Hosted):
    def problem(self, body):
        if "max_tokens" not in body or {"extra_body", "stream_options"} & body.keys():
            return "max_tokens is required, and extra inputs are not permitted"
        if "thinking" in body and body.get("temperature", 1) != 1:
            return "temperature may only be set to 1 when thinking is enabled"
        for message in body["messages"]:
            blocks = message["content"] if isinstance(message["content"], list) else []
            if not message["content"] or any(block.get("text") == "" for block in blocks):
                return "text content blocks must be non-empty"  # vercel/ai#5576
            has_call = any(block["type"] == "tool_use" for block in blocks)
            if has_call and blocks[0].get("signature") != SIGNATURE:
                return "an assistant message must start with its thinking block"
        return None

    def reply(self, exchange, body, is_due):
        blocks = [({"type": "text", "text": ""}, [{"type": "text_delta", "text": "It is 42."}])]
        if is_due and "tools" in body:
            thought = [
                {"type": "thinking_delta", "thinking": "A sum."},
                {"type": "signature_delta", "signature": SIGNATURE},
            ]
            call = {"type": "tool_use", "id": "toolu_1", "name": "calculator", "input": {}}
            blocks = [
                ({"type": "thinking", "thinking": "", "signature": ""}, thought),
                (call, [{"type": "input_json_delta", "partial_json": json.dumps(SUM)}]),
            ]
        usage = {"input_tokens": 100, "output_tokens": 10}
        head = {"id": f"msg_{len(self.requests)}", "type": "message", "role": "assistant"}
        head |= {"model": body["model"], "content": [], "usage": usage}
        events = [{"type": "message_start", "message": head}]
        for index, (block, deltas) in enumerate(blocks):
            events.append({"type": "content_block_start", "index": index, "content_block": block})
            events += [{"type": "content_block_delta", "index": index, "delta": d} for d in deltas]
            events.append({"type": "content_block_stop", "index": index})
        reason = {"stop_reason": "tool_use" if blocks[1:] else "end_turn"}
        events += [{"type": "message_delta", "delta": reason, "usage": usage}]
        _send(exchange, [*events, {"type": "message_stop"}], is_named=True)


class Google(Hosted):
    def problem(self, body):
        for content in body["contents"]:
            calls = [part for part in content["parts"] if "functionCall" in part]
            if calls and calls[0].get("thoughtSignature") != SIGNATURE:
                return "Function call is missing a thought_signature in functionCall parts."
            if not content["parts"]:
                return "contents.parts must not be empty"
        return None

    def reply(self, exchange, body, is_due):
        part = {"text": "It is 42."}
        if is_due and body.get("tools"):
            part = {"functionCall": {"name": "calculator", "args": SUM}}
            part["thoughtSignature"] = SIGNATURE
        whole = {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10},
        }
        return _send(exchange, [whole]) if "stream" in exchange.path else exchange.reply(200, whole)


class Bedrock(Hosted):
    def problem(self, body):
        for message in body["messages"]:
            blocks = message["content"]
            if any(not block.get("text", "-").strip() for block in blocks):
                return "The text field in the ContentBlock object is blank."
            if any("toolUse" in block for block in blocks):
                if "toolConfig" not in body:  # langgenius/dify#17545
                    return "The toolConfig field must be defined when using toolUse."
                if SIGNATURE not in json.dumps(blocks[0]):
                    return "an assistant message must start with its thinking block"
        return None

    def fail(self, exchange, status, message):
        kinds = {400: "Validation", 401: "UnrecognizedClient", 429: "Throttling"}
        named = {"x-amzn-errortype": f"{kinds.get(status, 'ServiceUnavailable')}Exception"}
        exchange.reply(403 if status == 401 else status, {"message": message}, named)

    def reply(self, exchange, body, is_due):
        def piece(index, **delta):
            return "contentBlockDelta", {"contentBlockIndex": index, "delta": delta}

        events, reason = [piece(0, text="It is 42.")], "end_turn"
        if is_due and "toolConfig" in body:
            start = {"toolUse": {"toolUseId": "tooluse_1", "name": "calculator"}}
            reason = "tool_use"
            events = [
                piece(0, reasoningContent={"text": "A sum."}),
                piece(0, reasoningContent={"signature": SIGNATURE}),
                ("contentBlockStop", {"contentBlockIndex": 0}),
                ("contentBlockStart", {"contentBlockIndex": 1, "start": start}),
                piece(1, toolUse={"input": json.dumps(SUM)}),
            ]
        usage = {"inputTokens": 100, "outputTokens": 10, "totalTokens": 110}
        exchange.reply(200, None, {"content-type": "application/vnd.amazon.eventstream"})
        for name, event in [
            ("messageStart", {"role": "assistant"}),
            *events,
            ("messageStop", {"stopReason": reason}),
            ("metadata", {"usage": usage, "metrics": {"latencyMs": 1}}),
        ]:
            exchange.wfile.write(_frame(name, json.dumps(event).encode()))


def _frame(name, payload):
    """One message of AWS's binary event stream."""
    headers = b"".join(
        bytes([len(key)]) + key + b"\x07" + struct.pack(">H", len(value)) + value
        for key, value in {b":message-type": b"event", b":event-type": name.encode()}.items()
    )
    prelude = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    whole = prelude + struct.pack(">I", crc32(prelude)) + headers + payload
    return whole + struct.pack(">I", crc32(whole))
