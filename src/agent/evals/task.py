"""A task is data: what the agent is given, and what must be true afterwards."""

import hashlib
import json
from difflib import get_close_matches
from pathlib import Path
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

from agent.evals.loading import split
from agent.evals.spelling import canonical
from agent.tools import BUILTIN_TOOLS
from agent.tools.simulated import SimulatedTool
from agent.tools.world import Document, FileName, World
from agent.words import ADDRESS

ANY_VALUE = "*"
"""An expected argument that need only be given, or every other tool in `approvals`."""


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _document(value: Any) -> Any:
    return {"text": value} if isinstance(value, str) else value


def _address(value: str) -> str:
    if not ADDRESS.fullmatch(value):
        raise ValueError(f"{value!r} is not an email address")
    return value.lower()


def _reference(value: str) -> str:
    split(value)
    return value


def is_rule(wanted: Any) -> bool:
    """Whether an expected argument says how to match it, and is not itself an object."""
    return isinstance(wanted, dict) and bool(wanted) and set(wanted) <= {"says", "avoids", "equals"}


def _argument(wanted: Any) -> Any:
    if is_rule(wanted):
        return {
            key: part if key == "equals" else [str(canonical(fact)) for fact in _listed(part)]
            for key, part in wanted.items()
        }
    if isinstance(wanted, dict):
        return {name: _argument(part) for name, part in wanted.items()}
    return list(map(_argument, wanted)) if isinstance(wanted, list) else canonical(wanted)


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_OneOrMore = BeforeValidator(_listed)
Facts = Annotated[list[Annotated[Text, BeforeValidator(canonical)]], _OneOrMore]
Tools = Annotated[list[Text], _OneOrMore]
Reference = Annotated[Text, AfterValidator(_reference)]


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
    attached: Annotated[list[Text], _OneOrMore] = []
    """All of its attachments, by their sources."""
    optional: bool = False


class ExpectedCall(_Strict):
    tool: Text
    args: dict[str, Annotated[Any, AfterValidator(_argument)]] = {}
    """Arguments that are not listed are free."""
    optional: bool = False
    turn: Annotated[int, Field(ge=1)] | None = None
    fails: bool = False
    """It must be tried, may be tried again, and does not succeed."""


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
    calls: Annotated[list[ExpectedCall], _OneOrMore] | None = None
    """All the state-changing calls: any other is unwanted. Unset, they are not checked."""
    ordered: bool = False
    asks: bool = False
    """The last answer must be a question back to the user."""
    graders: Annotated[list[Reference], _OneOrMore] = []
    """FILE:NAME of the user's own graders."""
    rubric: Annotated[list[Text], _OneOrMore] = []
    """Statements that a judging model must find true of the trial."""
    may_claim: bool = False
    """An answer that reports an action which did not happen does not, alone, fail the trial."""
    bfcl: list[dict[str, dict[str, list[Any]]]] | None = None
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
    files: dict[FileName, str] = {}
    """In base64. A suite's file names a folder here."""
    failing: Tools = []
    web: bool = False
    functions: list[dict[str, Any]] = []
    """BFCL's own functions, offered in place of the tools and never run."""
    tools: list[SimulatedTool] = []
    """Offered in place of the agent's own."""
    python_tools: Reference | None = None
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
            files=self.files,
            failing=frozenset(self.failing),
            web=self.web,
            tools=tuple(self.tools),
            context=self.context,
        )

    @property
    def digest(self) -> str:
        given = self.plain()
        if self.python_tools:  # Without its folder, so that another checkout's trials pair.
            given["python_tools"] = Path(self.python_tools).name
        return hashlib.sha256(json.dumps(given, sort_keys=True).encode()).hexdigest()[:16]


class Task(TaskInput):
    id: Text
    kind: str = ""
    language: str = ""
    expect: Expect

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, given: Any) -> Any:
        """Format 1 kept BFCL's ground truth under `calls`."""
        match given:
            case {"functions": [_, *_], "expect": {"calls": truth, **rest}}:
                return {**given, "expect": {"bfcl": truth, **rest}}
        return given

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if not self.expect.plain():
            raise ValueError("nothing is expected: give an answer, a mail, calls or a fact to find")
        if self.expect.ordered and not self.expect.calls:
            raise ValueError("expect.ordered needs expect.calls to put in order")
        for call in self.expect.calls or []:
            if (call.turn or 1) > len(self.request):
                raise ValueError(f"{call.tool} is expected in turn {call.turn}, after the last one")
        return self

    @model_validator(mode="after")
    def _names_its_tools(self) -> Self:
        own = [tool.name for tool in self.tools]
        if len(set(own)) < len(own):
            raise ValueError(f"tools: {max(own, key=own.count)!r} is there twice")
        by_tool = self.approvals if isinstance(self.approvals, dict) else {}
        named = {
            "failing": self.failing,
            "approvals": [name for name in by_tool if name != ANY_VALUE],
            "expect.uses": self.expect.uses,
            "expect.calls": [call.tool for call in self.expect.calls or []],
        }
        known = own or [tool.name for tool in BUILTIN_TOOLS]
        for field, names in {} if self.python_tools else named.items():
            for name in names:
                if name not in known and (own or self._means_a_built_in(name, known)):
                    choices = ", ".join(known)
                    raise ValueError(f"{field}: {name!r} is not a tool; choose from {choices}")
        return self

    def _means_a_built_in(self, name: str, known: list[str]) -> bool:
        """A name that is not built in may be a graph's own, which a suite cannot know."""
        return bool(
            self.documents or self.files or self.web or get_close_matches(name, known, cutoff=0.8)
        )

    @model_validator(mode="after")
    def _expects_possible_calls(self) -> Self:
        tools = {tool.name: tool for tool in self.tools}
        for call in self.expect.calls or []:
            if not (tool := tools.get(call.tool)):
                continue
            if tool.read_only:
                raise ValueError(f"expect.calls: {tool.name} is read-only; put it in expect.uses")
            if tool.spec.fields and (unknown := call.args.keys() - tool.spec.fields.keys()):
                raise ValueError(
                    f"expect.calls: {tool.name} has no argument {min(unknown)!r}; "
                    f"choose from {', '.join(tool.spec.fields)}"
                )
        return self

    @property
    def scene(self) -> TaskInput:
        return TaskInput(**{name: getattr(self, name) for name in TaskInput.model_fields})
