"""The page's tables of figures: a column a candidate, and a link from each figure to its trials."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from agent.evals.grading.verdict import label
from agent.evals.report import CONTROLS
from agent.evals.report.links import to_trials
from agent.evals.report.marks import BEYOND_CONTROLS, HELPED, UNAIDED, Mark
from agent.evals.report.trials import labels
from agent.evals.results import Results
from agent.evals.statistics import Summary


class Figure(NamedTuple):
    text: str
    link: str = ""
    share: float = 0
    """How strongly it is shaded."""
    detail: str = ""


class Figures(NamedTuple):
    label: str
    meaning: str
    tone: str
    figures: list[Figure]


def trials(marks: Sequence[Mark], scored: Sequence[Summary]) -> list[Figures]:
    return [_counts(mark, scored, Mark.trials, "bad") for mark in marks]


def events(marks: Sequence[Mark], scored: Sequence[Summary], tone: str) -> list[Figures]:
    rows = (_counts(mark, scored, Mark.events, tone) for mark in marks)
    return [row for row in rows if any(figure.link for figure in row.figures)]


def model_and_harness(scored: Sequence[Summary]) -> list[Figures]:
    rows = [
        Figures(mark.label, mark.meaning, tone, [_help(mark, summary) for summary in scored])
        for mark, tone in [(UNAIDED, "good"), (HELPED, "harness")]
    ]
    if any(summary.is_bare for summary in scored):
        bare = [_rate(_bare_loop(summary, scored)) for summary in scored]
        rows.append(Figures("The bare loop", "The same model with every guard off.", "good", bare))
    for name in sorted({control.name for summary in scored for control in summary.controls}):
        controls = [next((c for c in s.controls if c.name == name), None) for s in scored]
        meaning = CONTROLS.get(name, "")
        rows.append(Figures(f"Control: {name}", meaning, "harness", list(map(_rate, controls))))
    if any(summary.controls for summary in scored):
        rest = [_rate(s.beyond_controls, mark=BEYOND_CONTROLS.name) for s in scored]
        rows.append(Figures(BEYOND_CONTROLS.label, BEYOND_CONTROLS.meaning, "good", rest))
    return rows


def rates_by(field: str, results: Results, scored: Sequence[Summary]) -> list[Figures]:
    """By kind or by language. Empty when that would only repeat another table."""
    groups: dict[str, list[str]] = {}
    for task in results.task_ids:
        groups.setdefault(labels(results.tasks.get(task))[field], []).append(task)
    if len(groups) == 1:
        return []
    return [
        Figures(
            value,
            "",
            "good",
            [_rate(Summary(s.name, s.over(tasks).rows), **{field: value}) for s in scored],
        )
        for value, tasks in groups.items()
    ]


def scores(scored: Sequence[Summary]) -> list[Figures]:
    return [
        *_means([summary.scores for summary in scored], scored, "Scored by code."),
        *_means(
            [summary.judged for summary in scored], scored, "Judged by a model, which can err."
        ),
    ]


def _means(
    means: Sequence[Mapping[str, float]], scored: Sequence[Summary], meaning: str
) -> list[Figures]:
    return [
        Figures(
            label(name),
            meaning,
            "good",
            [
                Figure(f"{each[name]:.2f}", to_trials(summary)) if name in each else Figure("–")
                for each, summary in zip(means, scored, strict=True)
            ],
        )
        for name in dict.fromkeys(name for each in means for name in each)
    ]


def _counts(
    mark: Mark, scored: Sequence[Summary], count: Callable[[Mark, Summary], int], tone: str
) -> Figures:
    figures = [_count(count(mark, summary), mark, summary) for summary in scored]
    return Figures(mark.label, mark.meaning, tone, figures)


def _count(number: int, mark: Mark, summary: Summary) -> Figure:
    link = to_trials(summary, mark.name) if number else ""
    return Figure(f"{number:,}", link, min(1, number / len(summary.scored)))


def _help(mark: Mark, summary: Summary) -> Figure:
    if not summary.records_help:
        return Figure("not recorded")
    number = mark.trials(summary)
    count = _count(number, mark, summary)
    return count._replace(text=f"{count.share:.0%}", detail=f"{number:,}/{len(summary.scored):,}")


def _rate(summary: Summary | None, **filters: str) -> Figure:
    if summary is None or not summary.scored:
        return Figure("–")
    tally = f"{summary.count('passed'):,}/{len(summary.scored):,}"
    return Figure(f"{summary.rate:.0%}", to_trials(summary, **filters), summary.rate, tally)


def _bare_loop(summary: Summary, scored: Sequence[Summary]) -> Summary | None:
    """The model's variant with no guards: of several, the one that is most like this one."""
    family = summary.key._replace(variant="")
    settings = summary.rows[0].settings
    return max(
        (s for s in scored if s.is_bare and s.key._replace(variant="") == family),
        key=lambda s: sum(settings.get(name) == v for name, v in s.rows[0].settings.items()),
        default=None,
    )
