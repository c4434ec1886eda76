"""`ReActModel`: tool calling for any chat model."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Generator, Iterator, Sequence
from contextlib import aclosing, closing
from typing import Any, cast
from uuid import uuid4

from langchain_core.callbacks import AsyncCallbackManager, CallbackManager
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import (
    AIMessage,
    AIMessageChunk,
    BaseMessage,
    convert_to_messages,
    message_chunk_to_message,
)
from langchain_core.messages.ai import add_ai_message_chunks
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult, LLMResult
from langchain_core.prompt_values import PromptValue
from langchain_core.runnables import Runnable, RunnableConfig, ensure_config
from pydantic import Field

from agent.events import ReplyEvent
from agent.protocol.audience import offstage, streams
from agent.protocol.exchange import Exchange, OnUsage
from agent.protocol.outcomes import Mode
from agent.protocol.toolspec import Toolbox, ToolSpec

_NAME = {"name": "ReActModel"}


class ReActModel(BaseChatModel):
    """Wraps a chat model so that `bind_tools` works, whether or not it has function calling.

    A reply becomes a standard `AIMessage`: `tool_calls` or an answer in `content`, with
    `thought` and `reasoning_content` in `additional_kwargs`.

    The public methods are its own, and not LangChain's, so that it opens no LLM run beside the
    wrapped model's: a trace would count each call twice.
    """

    model: Runnable[Any, Any]
    tool_calling: Mode = "text"
    """`json` is enforced by an OpenAI-compatible client only. `native` needs `bind_tools`."""
    max_corrections: int = Field(default=2, ge=0)
    """How often an unreadable reply is sent back before `UnreadableReply` is raised."""
    helper_model: Runnable[Any, Any] | None = None
    """Takes the first correction in place of `model`."""
    thinks: bool = False
    """The model may reason without an opening tag, so nothing counts until the closing one."""
    on_usage: OnUsage | None = Field(default=None, exclude=True)
    """Told of every request's tokens, those of discarded replies included."""
    on_reply: Callable[[ReplyEvent], None] | None = Field(default=None, exclude=True)
    """Shown every reply as the model wrote it."""

    def __repr__(self) -> str:  # LangChain takes it on every call, and the default is slow.
        return f"ReActModel({type(self.model).__name__}, {self.tool_calling})"

    @property
    def _llm_type(self) -> str:
        return "react"

    def bind_tools(
        self, tools: Sequence[Any], *, tool_choice: Any = None, **kwargs: Any
    ) -> Runnable[LanguageModelInput, AIMessage]:
        for native_only in ("strict", "parallel_tool_calls"):
            kwargs.pop(native_only, None)
        functions = [ToolSpec.of(tool).function for tool in tools]
        return self.bind(tools=functions, tool_choice=tool_choice, **kwargs)

    def _exchange(self, given: LanguageModelInput, live: bool, options: dict[str, Any]) -> Exchange:
        listed = given.to_messages() if isinstance(given, PromptValue) else given
        messages = convert_to_messages([listed] if isinstance(listed, str) else listed)
        offered, choice = options.pop("tools", ()), options.pop("tool_choice", None)
        tools = Toolbox(() if choice == "none" else offered)
        if isinstance(choice, dict):
            choice = choice.get("function", choice).get("name")
        if choice in {"any", "required", True}:
            must_call = list(tools.specs)
        elif choice in {None, "auto", "none", False}:
            must_call = []
        elif choice in tools.specs:
            must_call = [choice]
        else:
            raise ValueError(f"tool_choice {choice!r} names none of the bound tools.")
        return Exchange(
            model=self.model,
            helper=self.helper_model,
            messages=messages,
            tools=tools,
            provider_tools=options.pop("provider_tools", ()),
            mode=self.tool_calling,
            thinks=self.thinks,
            live=live,
            withhold=options.pop("withhold", None),
            corrections=self.max_corrections,
            must_call=must_call,
            options={key: value for key, value in options.items() if value is not None},
            on_usage=self.on_usage,
            on_reply=self.on_reply,
        )

    def stream(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any
    ) -> Iterator[AIMessageChunk]:
        config, reply_id, chunks = ensure_config(config), uuid4(), []
        clients = streams(config, self.tags or [], CallbackManager)
        exchange = self._exchange(input, kwargs.pop("live", True) or bool(clients), kwargs)
        prompt = [list(exchange.messages)]
        runs = clients.on_chat_model_start(_NAME, prompt, reply_id) if clients else []
        for chunk in _chunks(exchange, offstage(config)):
            chunk.id = f"lc_run--{reply_id}"
            for run in runs:
                run.on_llm_new_token(chunk.text, chunk=ChatGenerationChunk(message=chunk))
            chunks.append(chunk)
            yield chunk
        for run in runs:
            run.on_llm_end(LLMResult(generations=[[ChatGeneration(message=_whole(chunks))]]))

    async def astream(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any
    ) -> AsyncIterator[AIMessageChunk]:
        config, reply_id, chunks = ensure_config(config), uuid4(), []
        clients = streams(config, self.tags or [], AsyncCallbackManager)
        exchange = self._exchange(input, kwargs.pop("live", True) or bool(clients), kwargs)
        prompt = [list(exchange.messages)]
        runs = await clients.on_chat_model_start(_NAME, prompt, reply_id) if clients else []
        async with aclosing(_achunks(exchange, offstage(config))) as coming:
            async for chunk in coming:
                chunk.id = f"lc_run--{reply_id}"
                for run in runs:
                    await run.on_llm_new_token(chunk.text, chunk=ChatGenerationChunk(message=chunk))
                chunks.append(chunk)
                yield chunk
        for run in runs:
            await run.on_llm_end(LLMResult(generations=[[ChatGeneration(message=_whole(chunks))]]))

    def invoke(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any
    ) -> AIMessage:
        return _whole(list(self.stream(input, config, live=False, **kwargs)))

    async def ainvoke(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any
    ) -> AIMessage:
        return _whole([chunk async for chunk in self.astream(input, config, live=False, **kwargs)])

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: Any = None,
        **kwargs: Any,
    ) -> ChatResult:
        reply = self.invoke(messages, stop=stop, **kwargs)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def _chunks(exchange: Exchange, config: RunnableConfig) -> Iterator[AIMessageChunk]:
    for request in exchange.requests():
        model, reply = request.model, request.reply
        with exchange.sending(request):
            if not request.is_streamed:
                yield from reply.feed(model.invoke(request.messages, config, **request.options))
            else:
                stream = model.stream(request.messages, config, **request.options)
                with closing(cast(Generator[BaseMessage], stream)) as pieces:
                    for piece in pieces:
                        yield from reply.feed(piece)
                        if reply.enough:
                            break
            yield from exchange.finish(request)


async def _achunks(exchange: Exchange, config: RunnableConfig) -> AsyncGenerator[AIMessageChunk]:
    for request in exchange.requests():
        model, reply = request.model, request.reply
        with exchange.sending(request):
            if not request.is_streamed:
                whole = await model.ainvoke(request.messages, config, **request.options)
                for chunk in reply.feed(whole):
                    yield chunk
            else:
                stream = model.astream(request.messages, config, **request.options)
                async with aclosing(cast(AsyncGenerator[BaseMessage], stream)) as pieces:
                    async for piece in pieces:
                        for chunk in reply.feed(piece):
                            yield chunk
                        if reply.enough:
                            break
            for chunk in exchange.finish(request):
                yield chunk


def _whole(chunks: list[AIMessageChunk]) -> AIMessage:
    merged = add_ai_message_chunks(*chunks) if chunks[1:] else chunks[0]
    return cast(AIMessage, message_chunk_to_message(merged))
