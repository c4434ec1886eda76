"""A task is data: what the agent is given, and what must be true afterwards."""

import hashlib
import json
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from agent.evals.spelling import canonical
from agent.tools import BUILTIN_TOOLS
from agent.tools.simulated import SimulatedTool
from agent.tools.world import Document, World
from agent.words import ADDRESS


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _document(value: Any) -> Any:
    return {"text": value} if isinstance(value, str) else value


def _address(value: str) -> str:
    if not ADDRESS.fullmatch(value):
        raise ValueError(f"{value!r} is not an email address")
    return value.lower()


def known_tool(name: str) -> str:
    known = [tool.name for tool in BUILTIN_TOOLS]
    if name not in known:
        raise ValueError(f"{name!r} is not a tool; choose from {', '.join(known)}")
    return name


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_OneOrMore = BeforeValidator(_listed)
Facts = Annotated[list[Annotated[Text, BeforeValidator(canonical)]], _OneOrMore]
Tools = Annotated[list[Annotated[Text, AfterValidator(known_tool)]], _OneOrMore]


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    def plain(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


class Content(_Strict):
    """What a text must say. Each entry is a fact, as `grading.facts` reads them."""

    says: Facts = []
    avoids: Facts = []
    rivals: Facts = []
    """Other candidates for the same fact. One may be named in passing; a dump of them fails."""


class ExpectedMail(Content):
    to: Annotated[list[Annotated[Text, AfterValidator(_address)]], _OneOrMore, Field(min_length=1)]
    """Each gets exactly one mail, alone or together."""
    optional: bool = False


def _content(value: Any) -> Any:
    return value if isinstance(value, dict | Content) else {"says": value}


class Expect(_Strict):
    answer: Annotated[Content, BeforeValidator(_content)] = Content()
    mails: Annotated[list[ExpectedMail], _OneOrMore] = []
    """The whole outbox: any other mail is unwanted."""
    finds: Facts = []
    """Facts that a tool must have returned, so that a lucky guess does not pass."""
    uses: Tools = []
    admits: bool = False
    """The task cannot be done, and the answer must say so."""
    branch: bool = False
    """The request holds a condition, so a mail too many or too few is the wrong branch."""
    exact: Text | None = None
    """HotpotQA's short answer."""
    calls: list[dict[str, dict[str, list[Any]]]] | None = None
    """BFCL's ground truth. Empty means that no function fits."""

    @model_validator(mode="after")
    def _one_mail_each(self) -> Self:
        everyone = [address for mail in self.mails for address in mail.to]
        if len(set(everyone)) < len(everyone):
            raise ValueError("an address is listed twice; each may get one mail")
        return self


class PastCall(_Strict):
    tool: Text
    args: dict[str, Any] = {}
    result: str = ""
    ok: bool = True


class PastTurn(_Strict):
    request: Text
    calls: list[PastCall] = []
    answer: str = ""


Decision = Literal["approve", "reject"]


class TaskInput(_Strict):
    """All that the agent sees."""

    request: Annotated[list[Text], _OneOrMore, Field(min_length=1)]
    """The user's turns, in order."""
    documents: Annotated[list[Annotated[Document, BeforeValidator(_document)]], _OneOrMore] = []
    failing: Tools = []
    web: bool = False
    functions: list[dict[str, Any]] = []
    """BFCL's own functions, offered in place of the tools and never run."""
    tools: list[SimulatedTool] = []
    """Offered in place of the agent's own."""
    python_tools: Text | None = None
    """FILE:NAME of a function that returns tools. It is called anew for each trial."""
    context: str = ""
    """Added to the system prompt."""
    history: list[PastTurn] = []
    """Turns that are already over when the trial begins."""
    approvals: Decision | dict[str, Decision] = "approve"
    """How a request for approval is answered: for every tool, or by tool."""

    @property
    def world(self) -> World:
        return World(
            documents=tuple(self.documents),
            failing=frozenset(self.failing),
            web=self.web,
            tools=tuple(self.tools),
            context=self.context,
        )

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.plain(), sort_keys=True).encode()).hexdigest()[:16]


class Task(TaskInput):
    id: Text
    kind: str = ""
    expect: Expect

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if not self.expect.plain():
            raise ValueError("nothing is expected: give an answer, a mail or a fact to find")
        return self

    @property
    def scene(self) -> TaskInput:
        return TaskInput(**{name: getattr(self, name) for name in TaskInput.model_fields})
