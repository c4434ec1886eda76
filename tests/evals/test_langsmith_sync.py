import pytest
from langsmith import Client

from agent.evals import langsmith_sync
from agent.evals.results import Results
from agent.evals.suites import dataset_suite, load_suite
from agent.evals.sweep import Sweep
from agent.evals.task import Expect
from tests.evals.actors import candidate, honest, only_claims
from tests.evals.langsmith_server import KEY

TASKS = load_suite("nezha:zh").tasks


@pytest.fixture
def client(langsmith):
    client = Client(api_url=langsmith.url, api_key=KEY)
    yield client
    client.close()


async def sweep(folder, client, *candidates, repeats=1):
    links = []
    examples = langsmith_sync.sync_dataset(client, "nezha", TASKS)
    with Results.locked(folder) as results:
        await Sweep(results, TASKS, list(candidates), repeats).run(
            client, examples, on_link=lambda _, link: links.append(link)
        )
    return links


def test_syncing_adds_and_updates_without_duplicates(langsmith, client):
    first = langsmith_sync.sync_dataset(client, "nezha", TASKS[:3])
    langsmith.requests.clear()
    langsmith_sync.sync_dataset(client, "nezha", TASKS[:3])
    assert {method for method, _ in langsmith.requests} == {"GET"}

    edited = [TASKS[0].model_copy(update={"expect": Expect(answer="42")}), *TASKS[1:]]
    edited[1] = edited[1].model_copy(update={"language": "zh-Hans"})
    second = langsmith_sync.sync_dataset(client, "nezha", edited)
    assert (len(langsmith.datasets), len(langsmith.examples)) == (1, 4)
    assert second[TASKS[0].id].id == first[TASKS[0].id].id
    assert dataset_suite("nezha", second).tasks == edited


async def test_each_model_is_an_experiment_with_feedback(tmp_path, langsmith, client):
    good = candidate(TASKS, honest, "good", settings={"max_steps": 4})
    links = await sweep(tmp_path, client, good, candidate(TASKS, only_claims, "bad"), repeats=2)

    experiment, _ = langsmith.experiments.values()
    assert (experiment["num_repetitions"], bool(experiment["end_time"])) == (2, True)
    assert experiment["extra"]["metadata"].items() >= {"model": "good", "max_steps": 4}.items()
    assert links[0].endswith(f"/compare?selectedSessions={experiment['id']}")
    assert len(langsmith.trials) == 16
    assert all(run["inputs"].keys() == {"request", "documents"} for run in langsmith.trials)
    names = {key: run["session_name"].partition("-")[0] for key, run in langsmith.runs.items()}
    passed = [(names[f["run_id"]], f["score"]) for f in langsmith.feedback if f["key"] == "passed"]
    assert sorted(passed) == [("bad", False)] * 8 + [("good", True)] * 8


async def test_a_resumed_sweep_continues_its_experiment(tmp_path, langsmith, client):
    await sweep(tmp_path, client, candidate(TASKS, honest))
    [experiment] = langsmith.experiments.values()
    experiment["end_time"] = None
    path = tmp_path / "results.jsonl"
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:2]))

    await sweep(tmp_path, client, candidate(TASKS, honest))
    assert list(langsmith.experiments) == [experiment["id"]]
    assert [row.experiment for row in Results(tmp_path).rows] == [experiment["id"]] * 4


def test_errors_say_what_to_do(langsmith, client):
    with pytest.raises(ValueError, match="no dataset named 'mine'"):
        langsmith_sync.read_dataset(client, "mine")
    stranger = Client(api_url=langsmith.url, api_key="wrong", auto_batch_tracing=False)
    with pytest.raises(ValueError, match="LANGSMITH_API_KEY"):
        langsmith_sync.sync_dataset(stranger, "nezha", TASKS)
