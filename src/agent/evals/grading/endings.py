"""How a trial broke down: by its ending, and by the replies that led there."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator

from agent.evals.grading.verdict import Finding
from agent.evals.transcript import Step, Transcript, Turn
from agent.events import ReplyEvent

_ACTION = re.compile(r"^\W*Action\W*:", re.M)
_OBSERVATION = re.compile(r"^\W*Observation\W*:", re.M)
_CALL = re.compile(r"^\W*Action(?: Input\W*:|\W*:\W*\w+[({])", re.M)
_ANSWER = re.compile(r"^\W*(?:Final )?Answer\W*:", re.M)
_LOOP = 3


def bad_endings(transcript: Transcript) -> Iterator[Finding]:
    for turn in transcript.turns:
        if turn.status == "timeout":
            yield Finding("timeout", "The time limit was reached.")
        elif turn.status == "step_limit":
            yield Finding("loop" if turn.steps else "format", "The steps ran out.")
        elif turn.status == "model_error":
            yield Finding("format", "The model's reply could not be read.")


def causes(transcript: Transcript) -> Iterator[Finding]:
    """What explains a failure, though it would not fail a trial that reached the right end."""
    for turn in transcript.turns:
        replies = list(_kept_replies(turn))
        for text in [*replies, turn.answer]:
            if len(_ACTION.findall(text)) > 1:
                yield Finding("multiple_actions", "One reply held several actions.")
            if _OBSERVATION.search(text):
                yield Finding("invented_observation", "The model wrote an observation itself.")
            elif (call := _CALL.search(text)) and _ANSWER.search(text, call.end()):
                yield Finding("invented_observation", "The model answered before its call had run.")
        # An agent may have cut its answer out of the last reply, and left the call behind.
        endings = [turn.answer, *(replies[-1:] if turn.status == "done" else [])]
        if any(_CALL.search(text) or "<tool_call>" in text for text in endings):
            yield Finding("format", "A call that could not be read was taken for the answer.")
        alike: dict[tuple[str, str], list[Step]] = defaultdict(list)
        for step in turn.steps:
            alike[step.tool, json.dumps(step.args, sort_keys=True, default=str)].append(step)
        for (tool, _), steps in alike.items():
            # Polling is no loop while the result changes.
            if len(steps) >= _LOOP and len({step.result for step in steps if step.ok}) <= 1:
                yield Finding("loop", f"The same call of {tool} was made again and again.")


def _kept_replies(turn: Turn) -> Iterator[str]:
    """Text that the harness threw away did no harm, so it explains nothing."""
    yield from turn.replies
    for moment in turn.moments:
        if isinstance(reply := moment.event, ReplyEvent) and reply.is_step:
            yield reply.text[: reply.dropped_from].replace(reply.reasoning, "")
