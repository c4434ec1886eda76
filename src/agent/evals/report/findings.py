"""What the figures mean, in the sentences that the page and the terminal share."""

from collections.abc import Sequence

from agent.evals.comparison import Comparison
from agent.evals.statistics import Summary

NO_CONTROL = (
    "No control was run, so it is not known how much of this score the harness earns with no model."
)
NO_BARE_LOOP = "To see a model with and without the guards, run with --vary guards --vary guards="
NO_BASELINE = "The baseline has no candidate with the same agent, model and variant."
_MUCH = 0.25


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def is_moot(summary: Summary) -> bool:
    """Controls pass a quarter of the tasks, or at least half as much as the model does."""
    if not summary.scored or not summary.passed_by_control:
        return False
    return len(summary.passed_by_control) / len(summary.cells) >= min(_MUCH, summary.rate / 2)


def on_controls(summary: Summary) -> str:
    if not summary.controls:
        return NO_CONTROL
    passed, rest = len(summary.passed_by_control), summary.beyond_controls
    tried = counted(len(summary.tried_by_control), "task")
    found = f"No control passes any of {tried}."
    if passed:
        found = f"With no model, a control passes {passed:,} of {tried}."
    if passed and rest.scored:
        found += f" On the other {len(rest.cells):,}, the pass rate is {rest.rate:.0%}."
    if untried := len(summary.cells) - len(summary.tried_by_control):
        found += f" No control was run on {counted(untried, 'task')}."
    return f"This score says nothing about the model. {found}" if is_moot(summary) else found


def on_change(comparison: Comparison) -> str:
    if not comparison.pairs:
        return "No task was scored on both sides with the same request and world."
    before, after = comparison.rates
    if comparison.is_significant:
        verdict = "Significantly worse" if comparison.is_worse else "Significantly better"
    else:
        verdict = "No significant difference"
    chance = "p < 0.001" if comparison.p_value < 0.001 else f"p = {comparison.p_value:.3f}"
    left_out = len(comparison.unpaired)
    return (
        f"{verdict} ({chance}): from {before:.0%} to {after:.0%} "
        f"on {counted(len(comparison.pairs), 'paired task')}, "
        f"with {len(comparison.fixed):,} fixed and {len(comparison.broken):,} broken."
        + (f" {counted(left_out, 'task')} could not be paired." if left_out else "")
    )


def on_order(scored: Sequence[Summary]) -> str:
    """Whether the first candidate is really ahead of the second."""
    if len(scored) < 2:
        return ""
    best, second = scored[:2]
    comparison = Comparison(best, second)
    rival = f"{second.name}, at {second.rate:.0%}"
    if comparison.is_significant and not comparison.is_worse:
        return f"Task by task, it is significantly ahead of {rival}."
    return f"Next is {rival}; task by task, the order of the two is not settled."
