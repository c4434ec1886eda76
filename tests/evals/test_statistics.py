import random

import pytest

from agent.evals.statistics import Cell, interval, pass_power, percentile, summarise
from agent.events import GuardEvent
from tests.evals.actors import row


def passed(task="t", **fields):
    return row("m", task, "passed").model_copy(update={"code": "0.3", **fields})


def test_one_trial_a_task_gives_wilsons_interval():
    assert interval([(1, 1)] * 8 + [(0, 1)] * 2) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert interval([(0, 1)] * 10) == pytest.approx((0, 0.2775), abs=1e-4)


def test_repeats_that_agree_add_no_certainty():
    once = interval([(1, 1)] * 6 + [(0, 1)] * 4)
    assert interval([(20, 20)] * 6 + [(0, 20)] * 4) == pytest.approx(once)
    low, high = interval([(11, 20), (13, 20)] * 5)
    assert once[0] < low < 0.6 < high < once[1]


def test_the_interval_covers_the_truth_when_tasks_differ():
    chance, covered = random.Random(1), 0
    for _ in range(400):
        rates = [chance.betavariate(0.6, 0.4) for _ in range(30)]
        low, high = interval([(sum(chance.random() < p for _ in range(5)), 5) for p in rates])
        covered += low <= 0.6 <= high
    assert 0.92 < covered / 400 < 0.985


def test_pass_power():
    tallies = [(3, 3), (2, 3), (0, 3)]
    assert [pass_power(tallies, k) for k in (1, 2, 3)] == pytest.approx([5 / 9, 4 / 9, 1 / 3])


def test_percentile():
    assert (percentile([4, 1, 3, 2], 0.5), percentile([7], 0.95)) == (2.5, 7)


@pytest.mark.parametrize(
    ("outcomes", "grade"),
    [
        ("passed passed outage", "yes"),
        ("passed passed failed", "yes*"),
        ("passed failed", "no*"),
        ("failed failed", "no"),
        ("outage grader_error", None),
    ],
)
def test_the_four_grades(outcomes, grade):
    assert Cell([passed(outcome=outcome) for outcome in outcomes.split()]).grade == grade


def guarded(action):
    trial = passed()
    trial.transcript.last.note(GuardEvent(guard="g", action=action, text=""))
    return trial


@pytest.mark.parametrize(
    ("trial", "grade"),
    [
        (passed(absorbed=["format"]), "yes*"),
        (guarded("advised"), "yes*"),
        (guarded("asked_person"), "yes"),
        (passed(settings={"guards": ["coach"]}), "yes"),
        (passed(code=""), "yes*"),
        (passed(settings={"guards": []}, code=""), "yes"),
    ],
)
def test_a_pass_that_may_owe_something_to_the_harness_is_starred(trial, grade):
    assert Cell([trial]).grade == grade


def test_only_faults_that_the_grader_saw_stopped_are_absorbed():
    trial = passed(absorbed=["format"])
    trial.transcript.last.absorbed = ["bad_mail", "format"]
    assert summarise([trial])[0].absorbed == {"format": 1}


def test_variants_and_releases_are_never_pooled():
    rows = [passed(), passed(code=""), passed(variant="guards=")]
    assert {s.name: len(s.rows) for s in summarise(rows)} == {
        "m (0.3)": 1,
        "m (unknown release)": 1,
        "m (guards=)": 1,
    }


def test_a_task_that_a_control_passes_earns_no_grade():
    controls = [
        passed("a", control="claims"),
        passed("b", control="claims", outcome="failed"),
        passed("b", control="claims", variant="another"),
        passed("c", control="claims", outcome="crash"),
    ]
    [summary] = summarise([passed("a"), passed("b"), passed("c")], controls)
    assert [summary.grade(task) for task in "abc"] == ["moot", "yes", "yes"]
    assert list(summary.beyond_controls.cells) == ["b"]


def test_failed_trials_add_to_the_seconds_per_solved_task():
    solved, unsolved = summarise([passed(), passed(outcome="failed"), row("x", "t", "failed")])
    assert (solved.seconds_per_solved, unsolved.seconds_per_solved) == (2, None)


def test_trials_that_were_not_scored_stay_out_of_the_rate_and_in_sight():
    rows = [row("m", "a", "passed"), row("m", "b", "outage"), row("m", "c", "grader_error")]
    best, down = summarise([row("down", "a", "outage"), *rows])
    assert (best.rate, best.unscored) == (1, {"outage": 1, "grader_error": 1})
    assert (down.name, down.scored) == ("down", [])
