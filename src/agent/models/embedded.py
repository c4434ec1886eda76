"""An open model that runs in this process, on mistral.rs."""

import json
import os
import threading
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.messages.ai import UsageMetadata
from langchain_core.outputs import ChatGenerationChunk, ChatResult

from agent.models.errors import TOO_LONG, BadRequest, ModelError, Overflow
from agent.models.reasoning import THINKING_BUDGETS

_ROLES = {"system": "system", "ai": "assistant"}
# Enough that the coach's worked examples, which take a minute to read, outlast one request.
_KEPT_PROMPTS = 16
# Free white space would let a weak model write blank lines until its limit.
_LAYOUT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
_loading = threading.Lock()


def load(name: str) -> Any:
    with _loading:
        return _runner(name)


@lru_cache(maxsize=1)  # A model takes gigabytes.
def _runner(name: str) -> Any:
    os.environ.setdefault("RUST_LOG", "off")
    import mistralrs

    from agent.models.weights import gguf_file, quantised

    which: Any
    if name.lower().endswith(".gguf"):
        file = gguf_file(name)
        which = mistralrs.Which.GGUF(str(file.parent), file.name)
        advice = "Check that it is a whole GGUF file, of a kind of model that mistral.rs runs."
    else:
        folder = quantised(name)
        shards = [str(shard) for shard in sorted(folder.glob("*.uqff"))]
        which = mistralrs.Which.Plain(model_id=str(folder), from_uqff=shards)
        advice = f"Delete {folder} to have it rebuilt."
    try:
        return mistralrs.Runner(which=which, token_source="none", prefix_cache_n=_KEPT_PROMPTS)
    except ValueError as error:
        raise ModelError("refused", f"{name} did not load: {error}. {advice}") from error


def _grammar(body: dict[str, Any], thinks: bool) -> str | None:
    """A schema binds from the first token, so room for a thought has to be made before it."""
    if not (schema := body.get("response_format", {}).get("json_schema", {}).get("schema")):
        return None
    reply = f"reply: %json {json.dumps({**schema, 'x-guidance': _LAYOUT})}"
    if not thinks:
        return f"start: reply\n{reply}"
    budget = body.get("reasoning_budget_tokens", THINKING_BUDGETS["low"])
    thought = f"thought[max_tokens={budget}]: /(?s:.*)/"
    return f"start: <think>? thought </think> /\\n{{0,2}}/ reply\n{thought}\n{reply}"


class EmbeddedModel(BaseChatModel):
    model: str
    extra_body: dict[str, Any] | None = None

    @property
    def _llm_type(self) -> str:
        return "embedded"

    def _stream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: Any = None,
        **kwargs: Any,
    ) -> Iterator[ChatGenerationChunk]:
        runner = load(self.model)
        from mistralrs import ChatCompletionRequest

        body = kwargs.get("extra_body", {})
        thinks = body.get("chat_template_kwargs", {}).get("enable_thinking")
        grammar = _grammar(body, bool(thinks))
        request = ChatCompletionRequest(
            model="default",
            messages=[{"role": _ROLES.get(m.type, "user"), "content": m.text} for m in messages],
            max_tokens=body.get("max_tokens"),
            temperature=kwargs.get("temperature"),
            stop_seqs=stop,
            grammar=grammar,
            grammar_type=grammar and "lark",
            enable_thinking=thinks,
            stream=True,
        )
        try:
            for response in runner.send_chat_completion_request(request):
                yield self._chunk(response)
        except ValueError as error:
            kind = Overflow if TOO_LONG.search(str(error)) else BadRequest
            raise kind("refused", f"{self.model} failed: {error}") from error

    def _chunk(self, response: Any) -> ChatGenerationChunk:
        choice, usage = response.choices[0], response.usage
        message = AIMessageChunk(content=choice.delta.content or "")
        if choice.delta.reasoning_content:
            message.additional_kwargs["reasoning_content"] = choice.delta.reasoning_content
        if choice.finish_reason:
            message.response_metadata = {
                "finish_reason": choice.finish_reason,
                "model_name": self.model,
            }
            if usage:
                message.usage_metadata = UsageMetadata(
                    input_tokens=usage.prompt_tokens,
                    output_tokens=usage.completion_tokens,
                    total_tokens=usage.total_tokens,
                )
        return ChatGenerationChunk(message=message)

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: Any = None,
        **kwargs: Any,
    ) -> ChatResult:
        return generate_from_stream(self._stream(messages, stop, **kwargs))
