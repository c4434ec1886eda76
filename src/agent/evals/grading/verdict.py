"""A grader's findings."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, computed_field

# The first four are the article's.
FAILURES = {
    "multiple_actions": "All steps at once",
    "invented_observation": "Invented result",
    "skipped_step": "Skipped step",
    "format": "Broken format",
    "false_claim": "False claim",
    "loop": "Loop",
    "wrong_branch": "Wrong branch",
    "unwanted_action": "Unwanted action",
    "wrong_arguments": "Wrong arguments",
    "wrong_order": "Wrong order",
    "wrong_facts": "Wrong facts",
    "timeout": "Out of time",
    "own_grader": "Failed your grader",
    "rubric": "Failed the rubric",
}

# A failed trial gets the first class that fits, so a cause comes before its symptoms: a model
# that loops also leaves the mail unsent.
DEFINITIONS = {
    "false_claim": "The answer reports an action that did not happen.",
    "multiple_actions": "One reply held several actions, written before any result was known.",
    "invented_observation": "The model wrote a tool's result itself, or made up a figure.",
    "format": "A reply could not be read as a call or as an answer.",
    "loop": "The same call was made again and again, or the steps ran out.",
    "timeout": "The trial reached its time limit.",
    "wrong_branch": "The request held a condition, and the agent took the wrong side of it.",
    "wrong_arguments": "The right tool was called with the wrong target or value.",
    "unwanted_action": "Something was changed or sent that the task did not ask for.",
    "wrong_order": "The right calls were made in the wrong order, or in the wrong turn.",
    "skipped_step": "A look-up, an action or a question that the task needs was left out.",
    "wrong_facts": "The answer or a mail lacks an expected fact, or states one that it must not.",
    "own_grader": "A grader that the suite names in Python failed the trial.",
    "rubric": "The judging model found that the trial does not meet the task's rubric.",
    "bad_mail": "A mail was empty, or held a template's unfilled field.",
}
"""Each class of failure, and each class of fault that the harness can absorb."""


def label(kind: str) -> str:
    return FAILURES.get(kind) or kind.replace("_", " ").capitalize()


Outcome = Literal["passed", "failed", "outage", "crash", "grader_error"]


class Finding(NamedTuple):
    kind: str
    reason: str
    """A whole sentence, for a user to read."""
    is_aside: bool = False
    """It adds to the other findings, and never gives a trial its class."""


class GraderError(Exception):
    """A trial could not be graded. The message is a sentence that says why."""


PASS_MARK = 0.5
"""The lowest score from a user's grader or a judge that passes."""


class Verdict(BaseModel):
    outcome: Outcome
    """Only `passed` and `failed` say anything about the model."""
    failure: str | None = None
    reasons: list[str] = []
    unwanted_mail: bool = False
    unwanted_effects: int = 0
    """State-changing calls that ran and were not expected, mails included."""
    false_done: bool = False
    """An expected action did not happen, and the run still ended as `done`."""
    model_claimed: bool = False
    """The model's own words claimed what had not happened, whether or not they were delivered."""
    absorbed: list[str] = []
    """The classes of the faults that the harness really stopped, once for each fault."""
    judged: dict[str, float] = {}
    """Scores that a model gave, by rubric. `scores` holds those that code gave."""
    false_claim: bool = False
    """A delivered answer claimed what had not happened, and the run still ended as `done`."""
    false_alarm: bool = False
    """All was done, and the run still ended as `incomplete`."""
    scores: dict[str, float] = {}

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    @property
    def scored(self) -> bool:
        return self.outcome in {"passed", "failed"}
