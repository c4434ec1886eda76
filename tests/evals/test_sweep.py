import asyncio
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from agent.cli.main import main
from agent.evals.candidate import Candidate
from agent.evals.results import Results
from agent.evals.suites import load_suite
from agent.evals.sweep import Sweep
from agent.evals.task import Expect
from agent.evals.transcript import Usage
from tests.evals.actors import candidate, honest, only_claims

TASKS = load_suite("nezha:en").tasks


async def sweep(folder, *candidates, tasks=TASKS, repeats=1, fresh=False):
    """The trials that this run played."""
    played = []
    with Results.locked(folder) as results:
        await Sweep(results, tasks, list(candidates), repeats, fresh=fresh).run(
            on_row=lambda _, row: played.append((row.model, row.task, row.repeat))
        )
    return played


def saved(folder, name="results.jsonl"):
    return [json.loads(line) for line in (folder / name).read_bytes().splitlines()]


async def test_a_row_a_trial_and_no_noise(tmp_path, capfd):
    await sweep(
        tmp_path, candidate(TASKS, honest, "a"), candidate(TASKS, only_claims, "b"), repeats=2
    )
    rows = saved(tmp_path)
    assert Counter((r["format"], r["model"], r["passed"]) for r in rows) == {
        (2, "a", True): 8,
        (2, "b", False): 8,
    }
    assert capfd.readouterr() == ("", "")


async def test_only_what_is_missing_runs_again(tmp_path):
    player = candidate(TASKS, honest)
    first = await sweep(tmp_path, player)
    path = tmp_path / "results.jsonl"
    path.write_bytes(path.read_bytes()[:-40])
    assert await sweep(tmp_path, player) == first[-1:]
    assert await sweep(tmp_path, player) == []
    assert [repeat for *_, repeat in await sweep(tmp_path, player, repeats=2)] == [1] * 4
    assert len(saved(tmp_path)) == 8


async def test_changed_settings_never_mix(tmp_path):
    await sweep(tmp_path, candidate(TASKS, honest))
    before, bare = saved(tmp_path), candidate(TASKS, honest, settings={"guards": []})
    with pytest.raises(ValueError, match=r"guards was 'unset', now \[\].*--fresh"):
        await sweep(tmp_path, bare)
    assert saved(tmp_path) == before
    await sweep(tmp_path, bare, fresh=True)
    assert [row["settings"]["guards"] for row in saved(tmp_path)] == [[]] * 4
    assert saved(tmp_path, "superseded.jsonl") == before


async def test_rows_of_other_code_are_set_aside_and_not_lost(tmp_path):
    await sweep(tmp_path, candidate(TASKS, honest, code="0.3.0+aaaa"))
    before = saved(tmp_path)
    assert len(await sweep(tmp_path, candidate(TASKS, only_claims, code="0.3.0+bbbb"))) == 4
    assert {(row["code"], row["passed"]) for row in saved(tmp_path)} == {("0.3.0+bbbb", False)}
    assert saved(tmp_path, "superseded.jsonl") == before


def test_results_in_format_1_open_whole_and_regrade_alike(tmp_path):
    shutil.copytree(Path(__file__).parent / "format1", tmp_path, dirs_exist_ok=True)
    before = saved(tmp_path)
    assert main(["eval", "--regrade", "--out", str(tmp_path)]) == 0
    after = saved(tmp_path)
    assert [(row["format"], row["passed"]) for row in before] == [(1, True), (1, False)]
    for old, new in zip(before, after, strict=True):
        assert (new["format"], new["code"], new["passed"]) == (2, "", old["passed"])
        assert holds(new["transcript"], old["transcript"])
        assert all(new[key] == old[key] for key in ("model", "task", "settings", "scene"))


def holds(new, old):
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return all(holds(*pair) for pair in zip(new, old, strict=True))
    return new == old


async def test_a_new_request_is_run_and_a_new_expectation_only_regraded(tmp_path):
    await sweep(tmp_path, candidate(TASKS, honest))
    edited = [
        TASKS[0].model_copy(update={"request": ["Nezha 2's box office?"]}),
        TASKS[1].model_copy(update={"expect": Expect(answer="something else")}),
    ]
    assert await sweep(tmp_path, candidate(edited, honest), tasks=edited) == [("m", TASKS[0].id, 0)]
    assert [row["task"] for row in saved(tmp_path) if not row["passed"]] == [TASKS[1].id]


async def test_a_crash_is_not_scored_and_is_tried_again(tmp_path):
    async def broken(hands):
        raise TimeoutError("not the time limit")

    await sweep(tmp_path, candidate(TASKS, broken))
    assert {row["outcome"] for row in saved(tmp_path)} == {"crash"}
    await sweep(tmp_path, candidate(TASKS, honest))
    assert [row["passed"] for row in saved(tmp_path)] == [True] * 4


async def test_a_trial_out_of_time_still_shows_its_mail(tmp_path):
    async def hangs(hands):
        await hands.mail("eve@example.com", "half of \ud83d")
        await asyncio.Event().wait()

    await sweep(tmp_path, candidate(TASKS, hangs, timeout=0.5), tasks=TASKS[:1])
    [row] = Results(tmp_path).rows
    assert (row.failure, row.unwanted_mail) == ("timeout", True)


async def test_a_providers_limit_holds_across_its_models_and_no_further(tmp_path):
    running, peak, full = Counter(), Counter(), asyncio.Event()

    def on(provider, model, limit):
        async def waits(hands):
            running[provider] += 1
            peak[provider] = max(peak[provider], running[provider])
            if running.total() == 5:
                full.set()
            await full.wait()
            await asyncio.sleep(0.01)
            running[provider] -= 1
            return "Hello."

        return candidate(TASKS, waits, model, provider=provider, concurrency=limit, timeout=20)

    await sweep(tmp_path, on("p", "a", 2), on("p", "b", 2), on("q", "c", 3))
    assert (peak, full.is_set()) == ({"p": 2, "q": 3}, True)


def test_one_writer_at_a_time(tmp_path):
    with Results.locked(tmp_path), pytest.raises(ValueError, match="Another evaluation"):
        Results.locked(tmp_path).__enter__()


@pytest.mark.parametrize(
    ("line", "message"), [("{oops", "line 1 is damaged"), ('{"format": 3}', "has format 3")]
)
def test_results_that_cannot_be_read_are_left_alone(tmp_path, line, message):
    (tmp_path / "results.jsonl").write_text(f"{line}\n")
    with pytest.raises(ValueError, match=message):
        Results(tmp_path)


def test_cached_tokens_cost_less():
    usage = Usage(input_tokens=1_000_000, cached_tokens=400_000, output_tokens=500_000)
    assert Candidate("m", honest, price=(1, 0.1, 4)).cost(usage) == pytest.approx(2.64)
    assert Candidate("m", honest).cost(usage) is None
