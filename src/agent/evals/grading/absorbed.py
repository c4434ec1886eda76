"""Of the faults that a harness says it caught, those that it really stopped."""

from collections.abc import Container, Iterator

from agent.evals.transcript import Transcript, Turn
from agent.events import GuardEvent

# A guard can only ask for these to be mended, so the end of the trial shows whether they were.
_ASKED_FOR = {"skipped_step", "wrong_branch", "wrong_facts", "false_claim"}
_OF_A_CALL = ("bad_mail", "wrong_branch", "loop", "skipped_step")


def absorbed(transcript: Transcript, remaining: Container[str]) -> list[str]:
    """`remaining` holds the classes of the faults that the trial still ended with."""
    stopped = []
    for turn in transcript.turns:
        faults = list(turn.absorbed)
        for kinds in _let_through(turn):
            if kind := next((kind for kind in kinds if kind in faults), None):
                faults.remove(kind)
        stopped += faults
    return [kind for kind in stopped if not (kind in _ASKED_FOR and kind in remaining)]


def _let_through(turn: Turn) -> Iterator[tuple[str, ...]]:
    """For each call that was returned and later ran unchanged, the classes that it may have had."""
    events = [moment.event for moment in turn.moments if isinstance(moment.event, GuardEvent)]
    named = (event.fault for event in events if event.action == "returned_call")
    # Format 1 marks no call as returned. Its tools failed always or never, so one that failed
    # and then ran had been returned.
    is_marked = bool(turn.moments) or any(step.stopped for step in turn.steps)
    for index, step in enumerate(turn.steps):
        if step.stopped == "guard" if is_marked else not step.ok:
            fault = next(named, None)
            later = turn.steps[index + 1 :]
            if any(one.ok and (one.tool, one.args) == (step.tool, step.args) for one in later):
                yield (fault,) if fault else _OF_A_CALL
