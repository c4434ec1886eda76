"""Other agents, wired to the lab's tools. Each module's `start` opens one conversation."""

from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from typing import NamedTuple

from agent.evals.candidate import Solver
from agent.evals.task import TaskInput
from agent.evals.transcript import Transcript
from peer_agents.session import OutOfStepsError, Rules, Session, UnreadableError


class Peer(NamedTuple):
    module: str
    package: str | None = None

    @property
    def code(self) -> str:
        """What a row records as the code that was measured."""
        try:
            return f"{self.package} {version(self.package)}" if self.package else self.module
        except PackageNotFoundError:
            raise ValueError(f"{self.package} is missing: install requirements.txt") from None


PEERS = {
    "article-loop": Peer("article_loop"),
    "create_agent": Peer("langchain_agent", "langchain"),
    "pydantic-ai": Peer("pydantic_agent", "pydantic-ai-slim"),
    "forge": Peer("forge_agent", "forge-guardrails"),
}


def solver(name: str, rules: Rules) -> Solver:
    start = import_module(f"peer_agents.{PEERS[name].module}").start

    async def play(task: TaskInput, transcript: Transcript) -> None:
        async with Session(rules, task, transcript) as session:
            ask = start(session)
            for request in task.request:
                turn = transcript.begin(request)
                try:
                    turn.answer, turn.status = await ask(request), "done"
                except OutOfStepsError:
                    turn.status = "step_limit"
                except UnreadableError:
                    turn.status, turn.error = "model_error", "unreadable"
                except Exception as error:
                    if not session.failure:
                        raise
                    turn.status, turn.error = "model_error", session.failure
                    turn.answer = str(error) if session.failure == "outage" else ""
                if turn.status != "done":
                    return

    return play
