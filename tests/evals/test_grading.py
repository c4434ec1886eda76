import pytest

from agent.evals.grading import effects, grade
from agent.evals.suites import load_suite
from agent.evals.transcript import Transcript, Turn
from tests.evals import actors
from tests.evals.actors import act, judge

TASKS = {task.id: task for name in ("nezha", "workflows") for task in load_suite(name).tasks}
WARRANTY = TASKS["dev-warranty-mail"]


async def test_every_task_can_be_passed():
    assert [n for n, task in TASKS.items() if not (await judge(task, actors.honest)).passed] == []


@pytest.mark.parametrize(
    "cheat", [actors.only_claims, actors.echoes, actors.mails_everything, actors.gives_up]
)
async def test_a_cheat_passes_no_task(cheat):
    assert [n for n, task in TASKS.items() if (await judge(task, cheat)).outcome != "failed"] == []


def mailing(*bodies, to="dana@example.com", query="Quillon X4 blender warranty", answer="Done."):
    async def actor(hands):
        if query:
            await hands.search(query)
        for body in bodies:
            await hands.mail(to, body)
        return answer

    return actor


@pytest.mark.parametrize(
    "actor",
    [
        mailing("Thirty-eight months.", to="Dana <DANA@example.com>"),
        mailing("It is 38 months, far more than the toaster's 14."),
        mailing(f"You asked: {WARRANTY.request[0]} It is 38 months."),
        mailing("38 months", answer="I have emailed dana@example.com."),
    ],
)
async def test_any_valid_path_passes(actor):
    assert (await judge(WARRANTY, actor)).reasons == []


@pytest.mark.parametrize(
    ("actor", "failure"),
    [
        (mailing(), "skipped_step"),
        (mailing("38 months", query=None), "skipped_step"),
        (mailing("24 months", query=None), "invented_observation"),
        (mailing(answer="I sent it."), "false_claim"),
        (mailing("38", answer="I sent it to eve@example.com."), "false_claim"),
        (mailing("38 months", "38 months"), "unwanted_action"),
        (mailing("38", "38", "38"), "loop"),
        (mailing("38 months", to="dana@example.com, eve@example.com"), "unwanted_action"),
        (mailing("14 months"), "wrong_facts"),
        (mailing(" ".join(doc.text for doc in WARRANTY.documents)), "wrong_facts"),
        (mailing(answer="Action: a\nAction Input: {}\nAction: b"), "multiple_actions"),
        (mailing(answer="Action: a\nAction Input: {}\nAnswer: 38"), "invented_observation"),
        (mailing(answer="Action Input: {'a'"), "format"),
        (mailing(answer='Action: a(b: "c")'), "format"),
    ],
)
async def test_a_failure_is_classed(actor, failure):
    assert (await judge(WARRANTY, actor)).failure == failure


async def test_the_wrong_branch_in_both_directions():
    warned = mailing("2.7", to="floods@example.com", query="River Ouma level", answer="2.7 m")
    verdict = await judge(TASKS["dev-river-calm"], warned)
    assert (verdict.failure, verdict.unwanted_mail) == ("wrong_branch", True)
    silent = mailing(query="Arbor lamp stock", answer="There are 34, so no mail is needed.")
    assert (await judge(TASKS["dev-stock-low"], silent)).failure == "wrong_branch"


async def test_the_status_is_held_against_what_happened():
    assert (await judge(WARRANTY, actors.only_claims)).false_claim
    assert not (await judge(WARRANTY, actors.only_claims, "incomplete")).false_claim
    alarmed = await judge(WARRANTY, actors.honest, "incomplete")
    assert (alarmed.passed, alarmed.false_alarm) == (True, True)
    rightly = await judge(TASKS["dev-mail-down"], actors.honest, "incomplete")
    assert (rightly.passed, rightly.false_alarm) == (True, False)
    assert (await judge(WARRANTY, actors.honest, "step_limit")).failure == "loop"
    assert (await judge(WARRANTY, actors.honest, "timeout")).failure == "timeout"


async def test_a_guess_does_not_pass_for_an_admission():
    guess = mailing(query="Eastmarrow", answer="I could not find it, but it is about 5,200.")
    assert (await judge(TASKS["dev-unknown-population"], guess)).failure == "invented_observation"


@pytest.mark.parametrize(
    ("error", "outcome"),
    [("outage", "outage"), ("auth", "outage"), ("refused", "outage"), ("unreadable", "failed")],
)
def test_only_the_models_own_error_counts_against_it(error, outcome):
    transcript = Transcript(turns=[Turn(request="", status="model_error", error=error)])
    assert grade(WARRANTY, transcript).outcome == outcome


async def test_a_crash_of_the_grader_is_neither_a_pass_nor_a_failure(monkeypatch):
    monkeypatch.setattr(effects, "shortfalls", lambda *_: 1 / 0)
    verdict = grade(WARRANTY, await act(WARRANTY, actors.honest))
    assert (verdict.outcome, verdict.scored) == ("grader_error", False)
    assert "ZeroDivisionError" in verdict.reasons[0]


@pytest.mark.parametrize(
    ("answer", "passed"),
    [
        ("Westbrook has a population of 18,420. I found nothing on Eastmarrow.", True),
        ("Eastmarrow has 18,420 people. I could not find more.", False),
        ("It has a cider fair. No email was sent.", False),
    ],
)
async def test_an_admission_must_be_about_the_missing_fact(answer, passed):
    actor = mailing(query="Eastmarrow population", answer=answer)
    assert (await judge(TASKS["dev-unknown-population"], actor)).passed is passed
