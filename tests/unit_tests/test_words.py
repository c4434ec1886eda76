import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.protocol.questions import read_object
from agent.words import is_identifier, mentions

quick = settings(derandomize=True, max_examples=200, deadline=None)


@pytest.mark.parametrize(
    ("text", "value", "holds"),
    [
        ("close t-1.", "T-1", True),
        ("close T-10", "T-1", False),
        ("关闭T-1工单", "T-1", True),
        ("Joanna", "Ann", False),
        ("write to ann@example.com.", "ann@example.com", True),
        ("ann@example.com.example.net", "ann@example.com", False),
        ("it costs 1,200.50", "1200.5", True),
        ("es kostet 1.200,50", "1200.5", True),
        ("it weighs 1.5 kg", "15", False),
        ("anything", "", False),
    ],
)
def test_a_value_counts_only_whole(text, value, holds):
    assert mentions(text, value) == holds


@quick
@given(st.text(), st.text(min_size=1).filter(lambda value: value.casefold().strip()), st.text())
def test_a_text_mentions_what_stands_in_it_between_spaces(before, value, after):
    assert mentions(f"{before} {value} {after}", value)


def test_an_identifier_is_one_token_with_a_digit_or_an_at_sign():
    given = ["T-1", "#4417", "a@example.com", "12.50", "Ann", "room 4", ""]
    assert list(filter(is_identifier, given)) == given[:4]


SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}


@pytest.mark.parametrize("form", ["{}", "```json\n{}\n```", '<think>{{"n": 1}}</think>Here: {}.'])
def test_a_side_questions_reply_is_found_in_its_wrapping(form):
    assert read_object(form.format('{"n": 2}'), SCHEMA) == {"n": 2}


@quick
@given(st.text('{}[]":, n12.x\\<think>/'))
def test_any_other_reply_fits_the_schema_or_is_unusable(reply):
    value = read_object(reply, SCHEMA)
    assert value is None or value["n"] == int(value["n"])
