import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent import ReActModel
from agent.protocol.outcomes import Action, Answer, Fault
from agent.protocol.reader import read
from agent.protocol.toolspec import Toolbox
from agent.tools import BUILTIN_TOOLS
from tests.support.chat import Pieces

TOOLS = Toolbox(BUILTIN_TOOLS[:4])
LINES = (Path(__file__).parents[1] / "data" / "replies.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]
SECOND_TRY = "A second try."
quick = settings(max_examples=150, derandomize=True, deadline=None)


def check(case, pieces):
    second = ([f"Answer: {SECOND_TRY}"], "stop")
    inner = Pieces(replies=[(pieces, case["finish_reason"]), second])
    chunks = list(ReActModel(model=inner).bind_tools(list(TOOLS.specs.values())).stream("Go."))
    calls = [(call["name"], call["args"]) for chunk in chunks for call in chunk.tool_calls]
    text, expected = "".join(chunk.text for chunk in chunks), case["expect"]
    assert len(inner.prompts) == (2 if expected["type"] == "retry" else 1), pieces
    if expected["type"] == "action":
        assert (calls, text) == ([(expected["tool"], expected["args"])], ""), pieces
    elif expected["type"] == "retry":
        assert (calls, text) == ([], SECOND_TRY), pieces
    else:
        assert not calls, pieces
        assert all(part in text for part in expected["contains"]), pieces
        assert not any(part in text for part in expected["excludes"]), pieces
        assert "revised_text" not in chunks[-1].response_metadata, pieces


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['id']}-{case['kind']}")
def test_a_reply_reads_the_same_whole_and_split_at_any_point(case):
    reply = case["reply"]
    check(case, [reply])
    check(case, list(reply))
    for cut in range(1, len(reply)):
        check(case, [reply[:cut], reply[cut:]])


@pytest.mark.parametrize(
    "reply",
    [
        'Thought: x. Action: network_search Action Input: {"query": "tides"}',
        'Thought: x\r\nAction: network_search\r\nAction Input: {"query": "tides"}\r\n',
        '### Thought\nx\n### Action\nnetwork_search\n### Action Input\n{"query": "tides"}',
        '1. Thought: x\n2. Action: `network_search`\n3. Action Input: `{"query": "tides"}`',
        '- **Action**: [network_search]\n- **Action Input**: {"query": "tides"}',
        "Thought 1: x\nAction 1: network_search[tides]\nObservation 1: high",
        'Action: Network Search\nAction Input: json\n{"Query": "tides"}',
        'Action: functions.network_search\nInput: {{"query": "tides"}}',
        'Action: network_search (to find it)\nAction Input: {"query": "tides"} // done',
        'Action: Use the network_search tool\nAction Input: {"arguments": {"query": "tides"}}',
        'Action: network_search {"query": "tides"}',
        'Action:\nnetwork_search\nAction Input:\n```\n{"query": "tides"}\n```',
        "Action: network_search\nAction Input: query: tides",
        'Action: network_search\nAction Input: query="tides"',
        'Action: network_search\nAction Input: {\n  "query": "tides" // the topic\n}',
        "Action: network_search\nAction Input: tides\nObservation: high at noon",
        "Action: network_search('tides')",
        '[network_search(query="tides")]',
        "行动：network_search\n行动输入：｛“query”：“tides”｝",
        '<thought>x</thought>\n<action>network_search</action>\n<action_input>{"query": "tides"}</action_input>',
        '<thinking>Action: email</thinking>{"tool": "network_search", "query": "tides"}',
        'Thought: x\n<think>\nAction: calculator\nAction Input: 1\n</think>\nAction: network_search\nAction Input: "tides"',
        'I will search.\n```json\n{"name": "network_search", "arguments": {"query": "tides"}}\n```',
        '{"tool_calls": [{"function": {"name": "network_search", "arguments": "{\\"query\\": \\"tides\\"}"}}]}',
        '{"thought": "x", "action": {"name": "network_search", "args": {"query": "tides"}}}',
        '{"network_search": {"query": "tides"}}',
        '<function=network_search>{"query": "tides"}</function>',
        '<function_calls><invoke name="network_search"><parameter name="query">tides</parameter></invoke></function_calls>',
        "<tool_call>network_search\n<arg_key>query</arg_key>\n<arg_value>tides</arg_value>\n</tool_call>",
        '[TOOL_CALLS]network_search[ARGS]{"query": "tides"}',
        '<|tool_calls_section_begin|><|tool_call_begin|>functions.network_search:0<|tool_call_argument_begin|>{"query": "tides"}<|tool_call_end|>',
        '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>network_search<｜tool▁sep｜>{"query": "tides"}<｜tool▁call▁end｜>',
        'Let me look. <tool_call>{"name": "network_search", "arguments": {"query": "tides"}}',
        '```tool_code\nnetwork_search(query="tides")\n```',
    ],
)
def test_other_spellings_of_one_action(reply):
    expect = {"type": "action", "tool": "network_search", "args": {"query": "tides"}}
    for pieces in ([reply], list(reply)):
        check({"finish_reason": "stop", "expect": expect}, pieces)


@pytest.mark.parametrize(
    "reply",
    [
        'Action: search\nAction Input: {"query": "tides"}',
        'Action: calculator or network_search\nAction Input: {"query": "tides"}',
        'Action: network_search\nAction Input: {"query": "tides"',
        'Action: network_search\nAction Input: "tides and',
        'Action: network_search\nAction Input: {"topic": "tides"}',
        'Action: network_search\nAction Input: {"query": "<your query>"}',
        'Action: network_search\nAction Input: {"query": "tides}\nObservation: {"a": "b"}',
        'Action: network_search\nAction Input: {"query": "high" + "tides"}',
        "Action: network_search\nAction Input:\nObservation: high",
        'Action: email\nAction Input: {"recipient": "a@x.org", "bcc": "b@x.org", "subject": "s", "body": "b"}',
        "Thought: x\nObservation: it is 4 m\nAnswer: It is 4 m.",
        '<tool_call>\n{"name": "network_search", "arguments": {"query": "ti',
        "<tool_call>\n<function=network_search>\n<parameter=query>\nti",
        '{"thought": "hm"}',
        '{"thought": "x", "answer": "It is',
        "Answer: [Your answer here]",
        'Thought: x\nAction Input: {"query": "tides"}\nAnswer: It is 4 m.',
    ],
)
def test_what_cannot_be_known_is_not_guessed(reply):
    assert isinstance(read(reply, TOOLS).outcome, Fault)


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ("Thought: I know it. Answer: Four.", "Four."),
        ("Thought: x\nAction: Final Answer\nAction Input: Four.", "Four."),
        ("Thought: x\nAction: Finish[Four.]", "Four."),
        ("Thought: x\nAction Input: {}\nAnswer: Four.", "Four."),
        ("<think>x</think><answer>Four.</answer>", "Four."),
        ("So it is four.</think>Four.<|im_end|>", "Four."),
        ("**Final Answer: Four.**", "Four."),
        ("Answer: Four.\nThought: More.\nAction: calculator\nAction Input: 1", "Four."),
        ('{"thought": "x", "action": null, "answer": "Four."}', "Four."),
        ('{"name": "Ada", "age": 36}', None),
        ("Minutes\nObservation: sales fell\nAction: cut prices", None),
        ("Models put <tool_call> before a call.", None),
        ("Use this:\n```python\nprint(1)\n```", None),
    ],
)
def test_other_spellings_of_an_answer(reply, text):
    assert read(reply, TOOLS).outcome == Answer(text or reply)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ('"the "best" pizza"', 'the "best" pizza'),
        ("'it's here'", "it's here"),
        (r'"C:\Users\new"', r"C:\Users\new"),
        (r'"a\nb costs \$5 \u00e9"', "a\nb costs \\$5 é"),
        ('"""two\nlines"""', "two\nlines"),
    ],
)
def test_loose_strings_keep_their_content(written, value):
    outcome = read(f'Action: calculator\nAction Input: {{"query": {written}}}', TOOLS).outcome
    assert outcome.args == {"query": value}


PROTOCOL = ["Action: ", "Action Input: ", "Answer: ", "Thought: ", "Observation: ", "<think>", "\n"]
PROTOCOL += [
    "</think>",
    "```",
    '"',
    "'",
    "{",
    "}",
    "[",
    "(",
    ":",
    ",",
    "\\",
    "<tool_call>",
    "email",
]
PROTOCOL += ["calculator", '{"query": "1"}', '"name": ', "<|", " ", "中"]
noise = st.lists(st.sampled_from(PROTOCOL) | st.text(max_size=3), max_size=25).map("".join)


@quick
@given(noise, st.sampled_from(["open", "stop", "length"]), st.booleans())
def test_no_text_crashes_the_reader(text, ending, native):
    assert isinstance(read(text, TOOLS, ending, native).outcome, Action | Answer | Fault)


@quick
@given(noise, st.booleans(), st.data())
def test_any_argument_survives_and_no_cut_of_it_runs(body, ascii_only, data):
    args = {"recipient": "a@example.com", "subject": "s", "body": body}
    reply = f"Thought: t\nAction: email\nAction Input: {json.dumps(args, ensure_ascii=ascii_only)}"
    assert read(reply, TOOLS).outcome.args == args
    cut = data.draw(st.integers(0, len(reply) - 1))
    assert isinstance(read(reply[:cut], TOOLS, "length").outcome, Fault)
