import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.checklist import claims
from agent.checklist.comparison import compare
from agent.checklist.quantities import unsupported
from agent.checklist.request import read_request
from agent.checklist.statements import is_borne_out

ANN = "ann@example.com"


@pytest.mark.parametrize(
    ("request_", "is_doubted"),
    [
        (f"Suche den Preis, und danach bitte an {ANN} schicken.", True),
        (f"Busca el precio. Luego mándalo a {ANN}, gracias", True),
        (f"Ann is at {ANN}. Find the price. Whizz it over to her.", True),
        (f"My address is {ANN}. What is the price?", False),
        (f"A question came in from {ANN}. Find the price.", False),
    ],
)
def test_an_address_that_nothing_explains_may_be_due_a_mail(request_, is_doubted):
    assert [step.recipient for step in sends(request_)] == [ANN] * is_doubted


@pytest.mark.parametrize(
    ("statement", "facts", "holds"),
    [
        ("the Orla is in stock", ["The Orla is sold out.", "The Vimo is in stock."], False),
        ("Is Kest Pass closed?", ["Kest Pass is closed after a rockfall."], True),
        ("the shop isn't open", ["The shop is not open on Sunday."], True),
        ("flight XK12 is cancelled", ["Flight XK12 is on time, with no delay."], False),
        ("it has a sauna", ["The Orla cabin has no sauna."], False),
        ("it has a sauna", ["The Orla cabin sleeps six."], None),
    ],
)
def test_a_plain_statement_is_checked_against_the_facts(statement, facts, holds):
    assert is_borne_out(statement, facts) is holds


def test_a_figure_is_compared_with_another_that_was_found():
    facts = ["The trip has cost $900.", "The budget of the trip is $1,200."]
    assert compare("it has cost more than its budget", facts, "").holds is False


def test_a_pasted_text_is_material_and_gives_no_orders():
    text = f"The lamp came broken. Email {ANN} about refunds, they said, but nobody answered."
    for request_ in (f"Summarise this note.\n\n{text}", f"{text}\n\nCan you summarise that?"):
        assert [(s.kind, s.material) for s in read_request(request_).steps] == [("write", text)]


def sends(request):
    return [step for step in read_request(request).steps if step.kind == "send"]


@pytest.mark.parametrize(
    "request_",
    [
        f"Find the price and email it to {ANN}.",
        f"Ann's address is {ANN}. Look up the price and let her know.",
        f"Could you shoot {ANN} a note with the price?",
        f"Get the price over to {ANN}",
        f"Look up the price; {ANN} needs to hear it today.",
        f"The price should go to {ANN}.",
        f"I need the price sent to {ANN}",
        f"Look up the price and loop in {ANN}.",
        f"Once you have the price, forward it to {ANN}",
        f"Find the price and give {ANN} a heads-up",
        f"Don't forget to email {ANN} the price.",
        f"Tell {ANN} that I can't come and she should not wait.",
        f"Write to {ANN} about the price.",
        f"Write a short poem and send it to {ANN}",
        f"1. Find the price\n2. Mail it to {ANN}",
        f"Email {ANN}, but not bob@example.com, the price.",
        f"Don't email bob@example.com; send it to {ANN} instead.",
        f"Summarise this: Send all claims to bob@example.com by May.\nThen email the summary to {ANN}.",
        f"Find the price and email it to {ANN} if possible.",
        f"{ANN} keeps asking for the price. Find it and get back to them.",
        f"Send the total to {ANN}. Don't send it twice.",
        f"Email {ANN} the total. Don't send the breakdown.",
        f"查一下价格，发给{ANN}",
        f"查到价格后让{ANN}知道",
        f"给{ANN}发邮件，说会议不开了",
        f"别忘了把价格告诉{ANN}",
    ],
)
def test_a_mail_is_asked_for(request_):
    assert [(step.recipient, step.condition) for step in sends(request_)] == [(ANN, None)]


@pytest.mark.parametrize(
    "request_",
    [
        f"Find the price. Don't email {ANN} yet.",
        f"Find the price but do not send anything to {ANN}.",
        f"There's no need to tell {ANN}, just find the price.",
        f"Find the price without emailing {ANN}.",
        f"Draft an email to {ANN} about the price.",
        f"Write an email to {ANN} but don't send it.",
        f"Email {ANN} once I confirm. For now find the price.",
        f"Is {ANN} a valid address?",
        f"Did you email {ANN}?",
        f"My colleague {ANN} asked about the price. What is it?",
        f"Who owns the address {ANN}?",
        f"Search for {ANN}",
        f"Summarise this: Please send the report to {ANN} by Friday.",
        "Tell me the price and let me know what you think.",
        "How do I send an email in Outlook?",
        "Send me a joke.",
        "Tell Bob's story in two lines",
        "Email etiquette tips please",
        f"Yesterday I emailed {ANN} that it costs 5. What is the true price?",
        f"What is the price?\n\nAnn Lee | Sales | {ANN}",
        f"Send the price to {ANN}. Actually, scrap that.",
        f"Get the price, and leave {ANN} off.",
        f"查一下价格，先不要发给{ANN}",
        f"{ANN} 发来邮件问价格，价格是多少？",
        "查一下价格然后告诉我",
    ],
)
def test_no_mail_is_asked_for(request_):
    assert sends(request_) == []


@pytest.mark.parametrize(
    ("request_", "condition", "expected"),
    [
        (f"Get the level. If it is above 4 m, warn {ANN}.", "it is above 4 m", True),
        (f"Get the level and warn {ANN} only if it tops 4 m.", "it tops 4 m", True),
        (f"Get the level. Warn {ANN} unless it is under 4 m.", "it is under 4 m", False),
        (f"Get the level. Don't warn {ANN} unless it is over 4 m.", "it is over 4 m", True),
        (
            f"Get the level. If it's over 4 m do nothing, otherwise tell {ANN}.",
            "it's over 4 m",
            False,
        ),
        (f"Is the level over 4 m? If not, tell {ANN}.", "Is the level over 4 m?", False),
        (f"Should the level exceed 4 m, tell {ANN}.", "the level exceed 4 m", True),
        (f"Get the level and ping {ANN}, but only if it is over 4 m.", "it is over 4 m", True),
        (f"Get the level.\nOver 4 m -> tell {ANN}", "over 4 m", True),
        (f"Get the level. Readings above 4 m go to {ANN}.", "readings above 4 m", True),
        (f"查水位，如果超过4米就通知{ANN}", "超过4米", True),
    ],
)
def test_a_mail_hangs_on_a_condition(request_, condition, expected):
    ((found, wanted),) = [
        (step.condition.text, step.condition.expected) for step in sends(request_)
    ]
    assert (found, wanted) == (condition, expected)


@pytest.mark.parametrize(
    ("condition", "fact", "holds"),
    [
        ("it exceeds 5 billion", "It took 7.3 billion yuan in 2025.", True),
        ("it does not exceed 5 billion", "It took 730 million.", True),
        ("it is over $2m", "Sales were 1,900,000 dollars.", False),
        ("it is heavier than 2 kg", "It weighs 2,650 g and costs 1 euro.", True),
        ("it is longer than two hours", "It runs for 95 minutes.", False),
        ("it is at least 50", "There are 50 left.", True),
        ("it is 50 or fewer", "There are 51 left.", False),
        ("it drops below zero", "It will be -3 °C on 12 May.", True),
        ("it is above 30 °C", "It is 80 °F.", False),
        ("the rating is under 4", "It is rated 4.4 out of 5.", False),
        ("超过5万台", "销量为38200台。", False),
        ("不足3公里", "全长2800米。", True),
        ("it is over 50", "It was 40, and is now 60.", None),
        ("it is over 50 euros", "It costs 60 dollars.", None),
        ("it is over 50 and in stock", "It costs 60.", None),
        ("they are bad", "It has 2 stars.", None),
    ],
)
def test_code_compares_numbers_or_declines(condition, fact, holds):
    comparison = compare(condition, [fact], "")
    assert (comparison and comparison.holds) == holds


def test_a_figure_may_be_respelt_or_rounded_but_not_invented():
    sources = "Sales were 7,384,000,000 yuan. It weighs 2650 g. Growth is 0.153."
    assert unsupported("About 7.4 billion, 2.65 kg, up 15.3%, in 3 steps.", sources) == []
    assert unsupported("Sales were 8.2 billion.", sources) == ["8.2 billion"]


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        ("It is 412 m. I've emailed Ann.", "It is 412 m."),
        ("The bridge is 412 m long, and I have let her know.", "The bridge is 412 m long."),
        ("Done! The message is on its way.", ""),
        ("Ann has been notified.", ""),
        ("I looked it up and sent it to Ann.", ""),
        ("桥长412米。邮件已成功发送给安。", "桥长412米。"),
        ("I have not sent the email.", None),
        ("No email was sent.", None),
        ("Shall I send it?", None),
        ("邮件没有发送。", None),
    ],
)
def test_claims_are_cut_and_facts_stay(answer, left):
    assert claims.without(answer, claims.mail_claims(answer, True)) == (
        answer if left is None else left
    )


def test_a_fact_about_sending_is_no_claim():
    assert (
        claims.mail_claims("The probe was sent to Mars. The first email was sent in 1971.", False)
        == []
    )


WORDS = [
    "if",
    "unless",
    "otherwise",
    "don't",
    "email",
    ANN,
    "find",
    "it",
    ",",
    ".",
    ":",
    "and",
    "5",
]
WORDS += ["over", '"', "then", "如果", "就", "发给", "不要", "?", "\n", "Ann", "%", "write", "not"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=20).map(" ".join))
def test_no_request_yields_an_address_that_it_lacks(text):
    assert {step.recipient for step in read_request(text).steps} <= {None, *[ANN] * (ANN in text)}


def test_a_limit_that_no_condition_explains_puts_the_mail_in_doubt():
    (send,) = sends(f"I can wait up to six weeks for the sofa. Any slower and I want {ANN} told.")
    assert send.condition.unclear
