"""`ReActModel`: tool calling for any chat model."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Generator, Iterator, Sequence
from contextlib import aclosing, closing
from typing import Any, cast

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable, RunnableConfig
from pydantic import Field

from agent.events import ReplyEvent
from agent.protocol.exchange import Exchange, OnUsage
from agent.protocol.outcomes import Mode
from agent.protocol.toolspec import Toolbox, ToolSpec

# The tag keeps the raw reply out of LangGraph's message stream. It still reaches the trace.
_INNER: RunnableConfig = {"tags": ["nostream"]}


class ReActModel(BaseChatModel):
    """Wraps a chat model so that `bind_tools` works, whether or not it has function calling.

    A reply becomes a standard `AIMessage`: `tool_calls` or an answer in `content`, with
    `thought` and `reasoning_content` in `additional_kwargs`.
    """

    model: BaseChatModel
    tool_calling: Mode = "text"
    """`json` needs an OpenAI-compatible client, and `native` a model with `bind_tools`."""
    max_corrections: int = Field(default=2, ge=0)
    """How often an unreadable reply is sent back before `UnreadableReply` is raised."""
    helper_model: BaseChatModel | None = None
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

    def _exchange(
        self, messages: list[BaseMessage], live: bool, options: dict[str, Any]
    ) -> Exchange:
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

    def _stream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: Any = None,
        live: bool = True,
        **kwargs: Any,
    ) -> Iterator[ChatGenerationChunk]:
        exchange = self._exchange(messages, live, {"stop": stop, **kwargs})
        for request in exchange.requests():
            with exchange.sending(request):
                stream = request.model.stream(request.messages, _INNER, **request.options)
                with closing(cast(Generator[BaseMessage, None, None], stream)) as pieces:
                    for piece in pieces:
                        yield from map(_generation, request.reply.feed(piece))
                        if request.reply.enough:
                            break
                yield from map(_generation, exchange.finish(request))

    async def _astream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: Any = None,
        live: bool = True,
        **kwargs: Any,
    ) -> AsyncIterator[ChatGenerationChunk]:
        exchange = self._exchange(messages, live, {"stop": stop, **kwargs})
        for request in exchange.requests():
            with exchange.sending(request):
                stream = request.model.astream(request.messages, _INNER, **request.options)
                async with aclosing(cast(AsyncGenerator[BaseMessage, None], stream)) as pieces:
                    async for piece in pieces:
                        for chunk in request.reply.feed(piece):
                            yield _generation(chunk)
                        if request.reply.enough:
                            break
                for chunk in exchange.finish(request):
                    yield _generation(chunk)

    # The model is streamed even when the caller is not, so that a reply that runs on is cut short.

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: Any = None,
        **kwargs: Any,
    ) -> ChatResult:
        return generate_from_stream(self._stream(messages, stop, **kwargs | {"live": False}))

    async def _agenerate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: Any = None,
        **kwargs: Any,
    ) -> ChatResult:
        stream = self._astream(messages, stop, **kwargs | {"live": False})
        return generate_from_stream(iter([chunk async for chunk in stream]))


def _generation(chunk: BaseMessage) -> ChatGenerationChunk:
    return ChatGenerationChunk(message=cast(Any, chunk))
