import random
from itertools import product

import pytest

from agent.evals.comparison import between_variants, compare, sign_flip_test
from agent.evals.statistics import summarise
from tests.evals.actors import row


def rows(*tasks, model="m", **fields):
    """Each task is its trials in order: `+` passed, `-` failed and `?` met an outage."""
    outcomes = {"+": "passed", "-": "failed", "?": "outage"}
    return [
        row(model, f"t{number}", outcomes[sign], repeat).model_copy(update=fields)
        for number, signs in enumerate(tasks)
        for repeat, sign in enumerate(signs)
    ]


def test_one_trial_a_task_gives_mcnemars_exact_test():
    assert sign_flip_test([-1] * 8 + [1] * 2 + [0] * 30) == pytest.approx(112 / 1024)
    assert sign_flip_test([]) == 1


def test_the_p_value_is_the_share_of_all_sign_flips_that_are_as_extreme():
    chance = random.Random(1)
    for _ in range(40):
        differences = [chance.randint(-4, 4) for _ in range(7)]
        sums = [abs(sum(signed)) for signed in product(*((d, -d) for d in differences))]
        extreme = sum(total >= abs(sum(differences)) for total in sums)
        assert sign_flip_test(differences) == pytest.approx(extreme / len(sums))


def test_a_regression_is_worse_and_its_repair_is_not():
    good, bad = rows(*"++++++++-+"), rows(*"--------++")
    [worse], [better] = compare(bad, good), compare(good, bad)
    assert (worse.name, worse.fixed, worse.broken) == ("m", ["t8"], [f"t{n}" for n in range(8)])
    assert (worse.is_worse, better.is_worse, better.is_significant) == (True, False, True)
    assert worse.rates == pytest.approx((0.9, 0.2))


def test_repeats_of_one_task_are_one_piece_of_evidence():
    [change] = compare(rows("-" * 30), rows("+" * 30))
    assert (change.broken, change.p_value, change.is_worse) == (["t0"], 1, False)


def test_more_repeats_on_one_side_raise_no_false_alarms():
    chance = random.Random(2)

    def sample(repeats):
        return rows(*(chance.choices("+-", [95, 5], k=repeats) for _ in range(20)))

    assert sum(compare(sample(8), sample(1))[0].is_worse for _ in range(40)) <= 1


def test_only_scored_trials_of_unchanged_tasks_are_paired():
    now = rows("-", "?", "-", "-")
    now[2].scene = "reworded"
    [change] = compare(now, rows("+", "+", "+"))
    assert (change.broken, change.unpaired) == (["t0"], ["t1", "t2", "t3"])


def test_candidates_pair_by_name_or_as_the_only_ones():
    assert compare(rows("+", model="new"), rows("-", model="old"))[0].fixed == ["t0"]
    before = rows("+", variant="a=1") + rows("-", variant="a=2")
    [change] = compare(rows("+", variant="a=2") + rows("+", variant="a=3"), before)
    assert (change.name, change.fixed) == ("m (a=2)", ["t0"])
    assert compare(rows("+", model="other"), before) == []


def test_of_two_releases_in_a_baseline_the_later_counts():
    before = rows("+", code="b", finished="2030-01-01") + rows("-", code="a", finished="2030-02-01")
    [change] = compare(rows("+", code="c"), before)
    assert (change.baseline.key.code, change.fixed) == ("a", ["t0"])


def test_variants_are_set_against_the_bare_loop_of_their_own_model():
    bare = rows("-", variant="guards=", settings={"guards": []}, finished="2031-01-01")
    [change] = between_variants(summarise(rows("+", variant="g") + bare + rows("+", model="x")))
    assert (change.name, change.baseline.name, change.fixed) == ("m (g)", "m (guards=)", ["t0"])
