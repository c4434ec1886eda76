"""Other agents, wired to the lab's tools. Each module's `start` opens one conversation."""

from importlib import import_module

from agent.evals.candidate import Solver
from agent.evals.task import TaskInput
from agent.evals.transcript import Transcript
from peer_agents.session import OutOfStepsError, Rules, Session, UnreadableError

PEERS = {
    "article-loop": ("article_loop", "start"),
    "create_agent": ("langchain_agent", "start"),
    "llamaindex": ("llamaindex_agent", "start"),
    "smolagents": ("smol_agent", "start_tool_calling"),
    "smolagents-code": ("smol_agent", "start_code"),
}


def player(name: str, rules: Rules) -> Solver:
    module, function = PEERS[name]
    start = getattr(import_module(f"peer_agents.{module}"), function)

    async def play(scene: TaskInput, transcript: Transcript) -> None:
        async with Session(rules, scene.world, transcript) as session:
            ask = start(session)
            for request in scene.request:
                turn = transcript.begin(request)
                try:
                    turn.answer, turn.status = await ask(request), "done"
                except OutOfStepsError:
                    turn.status = "step_limit"
                except UnreadableError:
                    turn.status, turn.error = "model_error", "unreadable"
                except Exception as error:
                    if not session.server_failed:
                        raise
                    turn.status, turn.error, turn.answer = "model_error", "outage", str(error)
                if turn.status != "done":
                    return

    return play
