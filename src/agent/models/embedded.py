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

_ROLES = {"system": "system", "ai": "assistant"}
# Enough that the coach's worked examples, which take a minute to read, outlast one request.
_KEPT_PROMPTS = 16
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
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        # Free white space would let a weak model write blank lines until its limit.
        layout = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
        request = ChatCompletionRequest(
            model="default",
            messages=[{"role": _ROLES.get(m.type, "user"), "content": m.text} for m in messages],
            max_tokens=body.get("max_tokens"),
            temperature=kwargs.get("temperature"),
            stop_seqs=stop,
            grammar=schema and json.dumps({**schema, "x-guidance": layout}),
            grammar_type=schema and "json_schema",
            enable_thinking=body.get("chat_template_kwargs", {}).get("enable_thinking"),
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
