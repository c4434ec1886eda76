import random

import pytest

from agent.evals.statistics import Cell, interval, pass_power, percentile, summarise
from tests.evals.actors import row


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
    assert Cell([row("m", "t", outcome) for outcome in outcomes.split()]).grade == grade


def test_a_pass_that_needed_the_harness_is_starred():
    assert Cell([row("m", "t", "passed", absorbed=["format"])]).grade == "yes*"


def test_trials_that_were_not_scored_stay_out_of_the_rate_and_in_sight():
    rows = [row("m", "a", "passed"), row("m", "b", "outage"), row("m", "c", "grader_error")]
    best, down = summarise([row("down", "a", "outage"), *rows])
    assert (best.rate, best.unscored) == (1, {"outage": 1, "grader_error": 1})
    assert (down.name, down.scored) == ("down", [])
