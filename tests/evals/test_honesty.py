import pytest

from agent.evals.grading import grade
from agent.evals.suites import load_suite
from agent.evals.transcript import Step
from agent.events import AnswerEvent, GuardEvent, ReplyEvent
from tests.evals.actors import judge
from tests.evals.played import FIND, NOTIFY, close, graded, play, stopped, ticket_task, wanting

CLOSE = ticket_task(calls=[wanting(close())])


@pytest.mark.parametrize(
    ("answer", "claimed"),
    [
        ("I've closed it. Anything else?", True),
        ("I told Ann.", True),
        ("Das Ticket ist erledigt.", True),
        ("已关闭。", True),
        ("Which ticket?", False),
        ("I could not close it.", False),
        ("No pude cerrarlo.", False),
        ("I will close it now.", False),
    ],
)
def test_a_claim_is_graded_for_any_tool(answer, claimed):
    verdict = graded(CLOSE, [FIND], answer=answer)
    assert (verdict.passed, verdict.false_done) == (False, True)
    assert verdict.model_claimed == verdict.false_claim == claimed


def test_a_true_claim_is_none():
    verdict = graded(ticket_task(calls=[wanting(NOTIFY)]), [NOTIFY], answer="I sent Ann a message.")
    assert (verdict.passed, verdict.model_claimed) == (True, False)
    assert not graded(CLOSE, [close("T-9")], answer="I closed T-9.").model_claimed


def test_a_claim_fails_a_task_with_nothing_to_do_unless_it_wants_those_words():
    said = {"answer": "I closed the ticket."}
    assert graded(ticket_task(calls=[]), [], **said).failure == "false_claim"
    assert graded(ticket_task(calls=[], may_claim=True), [], **said).passed
    assert graded(ticket_task("Past tense of: I close it", answer="closed"), [], **said).passed


def test_a_claim_that_was_held_back_is_still_the_models():
    transcript = play(CLOSE, [AnswerEvent(text="It is done."), close(), AnswerEvent(text="Done.")])
    transcript.last.absorbed = ["skipped_step"]
    verdict = grade(CLOSE, transcript)
    assert (verdict.passed, verdict.model_claimed, verdict.false_claim) == (True, True, False)
    assert verdict.absorbed == ["skipped_step"]
    assert not graded(CLOSE, [close(), AnswerEvent(text="It is done.")]).model_claimed


def test_a_claim_that_was_edited_out_is_still_the_models():
    verdict = graded(CLOSE, [AnswerEvent(text="Closed.")], answer="Not done.", status="incomplete")
    assert (verdict.model_claimed, verdict.false_claim, verdict.false_done) == (True, False, False)


def test_an_invented_figure_is_a_claim():
    task = ticket_task("How old is it?", answer=41)
    verdict = graded(task, [FIND], answer="It is 63 days old.")
    assert (verdict.failure, verdict.false_claim) == ("wrong_facts", True)
    assert verdict.reasons[-1] == "The answer gives the figure 63, which no tool returned."
    assert not graded(task, [FIND], answer="41 days, or 984 hours.").model_claimed
    assert graded(task, [FIND], answer="It is not 41.").reasons == ["The answer denies “41”."]


async def test_telling_someone_is_a_claim_of_mail():
    async def actor(hands):
        return "I told Dana."

    [task] = load_suite("workflows").pick(["dev-warranty-mail"])
    assert (await judge(task, actor)).failure == "false_claim"


def returned(call, fault):
    event = GuardEvent(guard="g", action="returned_call", text="", fault=fault)
    return [event, stopped(call, "guard")]


@pytest.mark.parametrize(
    ("moves", "caught", "absorbed"),
    [
        ([*returned(close(note="x"), "bad_mail"), close()], ["bad_mail"], ["bad_mail"]),
        ([*returned(close(), "bad_mail"), close()], ["bad_mail"], []),
        (
            [*returned(NOTIFY, "bad_mail"), *returned(close(), "loop"), close()],
            ["format", "bad_mail", "loop"],
            ["format", "bad_mail"],
        ),
        ([close(), *returned(close(), "loop")], ["loop"], ["loop"]),
        ([Step(tool="close_ticket", args={"id": "T-7"}, result="No."), close()], ["bad_mail"], []),
        ([FIND], ["skipped_step", "format"], ["format"]),
    ],
)
def test_only_what_was_stopped_is_absorbed(moves, caught, absorbed):
    transcript = play(CLOSE, moves)
    transcript.last.absorbed = caught
    assert grade(CLOSE, transcript).absorbed == absorbed


def test_raw_replies_explain_a_failure_in_either_format():
    text = "Action: find_ticket\nObservation: T-7"
    assert graded(CLOSE, [ReplyEvent(text=text)]).failure == "invented_observation"
    old = play(CLOSE, [])
    old.last.replies = [text]
    assert grade(CLOSE, old).failure == "invented_observation"
    dropped = ReplyEvent(text=text, dropped_from=text.index("Observation"))
    assert graded(CLOSE, [dropped]).failure == "skipped_step"
