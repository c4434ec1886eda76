"""smolagents' two agents: one calls tools in JSON, the other writes Python."""

import asyncio
from typing import Any

from smolagents import CodeAgent, LogLevel, OpenAIModel, Tool, ToolCallingAgent

from peer_agents.session import INSTRUCTIONS, TOOLS, Ask, Session

# smolagents insists on a description of each argument.
_ARGUMENTS = {
    "network_search": {"query": "Keywords."},
    "calculator": {"query": "An expression."},
    "document_summarizer": {"text": "The text."},
    "email": {"recipient": "The address.", "subject": "The subject.", "body": "The message."},
}


class _Bound(Tool):
    output_type = "string"
    skip_forward_signature_validation = True

    def __init__(self, name: str, session: Session) -> None:
        self.name, self.description, self._session = name, TOOLS[name].description, session
        self.inputs = {
            argument: {"type": "string", "description": about}
            for argument, about in _ARGUMENTS[name].items()
        }
        super().__init__()

    def forward(self, *positional: Any, **named: Any) -> str:
        args = dict(zip(self.inputs, positional, strict=False)) | named
        # Python code may pass any object, and a transcript holds JSON.
        text = {name: str(value) for name, value in args.items()}
        return self._session.from_thread(self._session.call(self.name, text))


def start_tool_calling(session: Session) -> Ask:
    return _start(ToolCallingAgent, session)


def start_code(session: Session) -> Ask:
    return _start(CodeAgent, session)


def _start(kind: type[ToolCallingAgent | CodeAgent], session: Session) -> Ask:
    rules = session.rules
    agent = kind(
        tools=[_Bound(name, session) for name in TOOLS],
        model=OpenAIModel(
            rules.model,
            api_base=rules.base_url,
            api_key=rules.api_key,
            client_kwargs={"http_client": session.blocking_http, "max_retries": 0},
            flatten_messages_as_text=True,
            **({"parallel_tool_calls": False} if kind is ToolCallingAgent else {}),
        ),
        instructions=INSTRUCTIONS,
        max_steps=rules.max_steps,
        verbosity_level=LogLevel.OFF,
    )

    async def ask(request: str) -> str:
        # Out of steps, it asks the model once more for an answer, which counts as any other.
        return str(await asyncio.to_thread(agent.run, request, reset=False))

    return ask
