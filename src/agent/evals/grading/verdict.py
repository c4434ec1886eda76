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
    "wrong_facts": "Wrong facts",
    "timeout": "Out of time",
}


def label(kind: str) -> str:
    return FAILURES.get(kind) or kind.replace("_", " ").capitalize()


Outcome = Literal["passed", "failed", "outage", "crash", "grader_error"]


class Finding(NamedTuple):
    kind: str
    reason: str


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
    """The answer claimed a mail that never left, and the run still ended as `done`."""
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
