import csv
import json
import re
from pathlib import Path
from uuid import uuid4

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from langsmith.schemas import Example

from agent.evals import loading
from agent.evals.grading.verdict import DEFINITIONS, FAILURES
from agent.evals.suites import dataset_suite, load_suite
from agent.words import addresses, is_chinese

TASK = {
    "id": "007",
    "request": ["When does it open?", "Mail that to a@example.com"],
    "documents": [{"text": "It opens at 9:30."}, {"text": "不, it is not shut."}],
    "expect": {"answer": {"says": ["no"]}, "mails": [{"to": ["a@example.com"], "says": ["9:30"]}]},
}
YAML = """\
tasks:
  - id: 007
    request: ["When does it open?", Mail that to a@example.com]
    documents: ["It opens at 9:30.", "不, it is not shut."]
    expect: {answer: no, mails: {to: A@example.com, says: 9:30}}
"""
CSV = """\
id,request,follow_up,documents,answer,mail_to,mail_says
007,When does it open?,Mail that to a@example.com,"It opens at 9:30.
不, it is not shut.",no,a@example.com,9:30
"""
SPREADSHEET = """\
\ufeffOur tasks;;;;;;;\r
\r
 ID ;Request;Follow-up;Documents;Answer;Mail to;Mail says;Owner\r
007;When does it open?;Mail that to a@example.com;"It opens at 9:30.\r
不, it is not shut.";no;a@example.com;9:30;Kim\r
;;;;;;;\r
"""
OWN = """\
- request: a
  tools: [{name: find, read_only: true}, {name: shut, parameters: {id: string}}]
  %s
"""


def load(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_suite(str(path)).tasks


def test_the_built_in_suites():
    dev, test = (load_suite(f"workflows:{half}").tasks for half in ("dev", "test"))
    assert len(dev) == len(test) == 32
    assert {task.kind for task in dev} == {task.kind for task in test}
    assert not {task.request[0] for task in dev} & {task.request[0] for task in test}
    assert [is_chinese(task.request[0]) for task in load_suite("nezha:zh").tasks] == [True] * 4
    everything = str([task.plain() for task in [*dev, *test, *load_suite("nezha").tasks]])
    domains = {address.partition("@")[2] for address in addresses(everything)}
    assert domains == {"example.com", "example.net"}


def test_the_agent_is_given_no_expectation():
    assert load_suite("nezha").tasks[0].scene.plain().keys() == {"request", "documents"}


def test_picking_tasks():
    suite = load_suite("nezha")
    assert [task.id for task in suite.pick(["*-below", "mail"], 3)] == [
        "nezha-en-2-plot-mail",
        "nezha-en-3-below",
        "nezha-zh-2-plot-mail",
    ]
    with pytest.raises(ValueError, match="like 'nope'"):
        suite.pick(["nope"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.yaml", YAML),
        ("a.jsonl", f"\ufeff\r\n{json.dumps(TASK)}\r\n\r\n"),
        ("a.json", json.dumps([TASK], indent=2)),
        ("a.csv", CSV),
        ("a.CSV", SPREADSHEET),
    ],
)
def test_every_format_gives_the_same_task(tmp_path, name, content):
    assert [task.plain() for task in load(tmp_path, name, content)] == [TASK]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.yaml",
            "- {request: a, expect: {answer: b}}\n- {expect: {answer: b}}",
            "line 2: request is missing",
        ),
        ("a.yaml", "- {request: a, expect: {anwser: b}}", "expect.anwser is not a known field"),
        ("a.yaml", "- {request: a, expect: {}}", "line 1: nothing is expected"),
        ("a.yaml", "- request: a\n  request: b", "line 2 .* 'request' is given twice"),
        ("a.yaml", "- a\n- b: [", "line 2 is not valid YAML"),
        ("a.yaml", "just words", "line 1: a task must have fields"),
        ("a.yaml", "", "holds no tasks"),
        (
            "a.jsonl",
            f"{json.dumps(TASK)}\n\n{json.dumps(TASK)}",
            "line 3: the id '007' is used twice",
        ),
        ("a.jsonl", f"{json.dumps(TASK)}\n{{oops", "line 2 is not JSON"),
        ("a.csv", "request,mail_to\na,b@example.com\nc,bob", "row 3: .*'bob' is not an email"),
        ("a.csv", "request,answer,failing\na,b,mail", "row 2: .*'mail' is not a tool"),
        ("a.csv", "request,answr\na,b", "row 1: unknown column 'answr'"),
        ("a.csv", "request,answer\nHi, you,b", "row 2 has more cells"),
        ("a.csv", 'request,answer\n"Hi,b\nc,d', "row 2: .*quotes"),
        ("a.csv", "request;answer\na;2,5", "row 2: .*'2,5' can be read in two ways"),
        ("a.csv", "request,answer\na,01/02/2030", "row 2: .* two ways"),
        ("a.csv", "request,answer\na,#DIV/0!", "row 2: answer holds #DIV/0!"),
        ("a.yaml", "{request: a, tools: [{name: a b}]}", "tools.name must be 1 to 64 ASCII"),
        ("a.csv", "a,b", "needs a header"),
        ("a.csv", bytes(range(256)) * 4, "not text in a known encoding"),
        ("a.yaml", "- request: Look up order #4417\n  expect: {answer: b}", "line 1 .* at #4417"),
        ("a.yaml", "- request: a\n  expect:\n    answer: #ops", "line 3 .* Put it in quotes"),
        (
            "a.yaml",
            OWN % "expect: {uses: search}",
            "'search' is not a tool; choose from find, shut",
        ),
        ("a.yaml", OWN % "approvals: {shot: reject}\n  expect: {calls: []}", "'shot' is not a"),
        ("a.yaml", OWN % "expect: {calls: {tool: find}}", "find is read-only"),
        ("a.yaml", OWN % "expect: {calls: {tool: shut, args: {di: 1}}}", "no argument 'di'"),
        ("a.yaml", OWN % "expect: {calls: {tool: shut, turn: 2}}", "after the last one"),
        ("a.yaml", OWN % "expect: {ordered: true}", "needs expect.calls"),
        ("a.yaml", OWN % "expect: {graders: gone.py:check}", "there is no file .*gone.py"),
        ("a.yaml", OWN % "expect: {graders: check}", "must be FILE:NAME"),
        ("a.xlsx", "", "must end in"),
    ],
)
def test_an_error_names_its_cause_and_row(tmp_path, name, content, message):
    with pytest.raises(ValueError, match=message):
        load(tmp_path, name, content)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("17 Aug 2031", "2031-08-17"),
        ("2031/8/17", "2031-08-17"),
        ("1.2345E+03 | 1 234 567 |", "1234.5|1234567"),
        (12.5, "12.5"),
    ],
)
def test_facts_are_understood_as_people_write_them(tmp_path, written, read):
    [task] = load(tmp_path, "a.json", json.dumps({"request": "a", "expect": {"answer": written}}))
    assert task.expect.answer.says == [read]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.text("ab ,;\"'|#:-{[\n\t中0", min_size=1).map(str.strip).filter(bool))
def test_a_request_survives_every_format(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("suite")
    record = {"request": text, "expect": {"answer": "x"}}
    with (folder / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["request", "answer"], [text, "x"]])
    (folder / "b.jsonl").write_text(json.dumps(record))
    (folder / "c.yaml").write_text(yaml.safe_dump([record]))
    assert [task.request for task in load_suite(str(folder)).tasks] == [[text]] * 3


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Où est la fenêtre? What’s the “price” in £ or €?"),
        ("cp1252", "café"),
        ("gbk", "把门禁密码发给司机"),
        ("utf-16", "Où est 司机?"),
    ],
)
def test_a_suite_is_read_as_a_spreadsheet_saves_it(tmp_path, encoding, text):
    [task] = load(tmp_path, "a.csv", f"request,answer\r\n{text},b\r\n".encode(encoding))
    assert task.request == [text]


WORDS = [
    "20°C",
    "£5",
    "¥154亿",
    "→",
    "😀",
    "“a”",
    "¿Qué?",
    "你好",
    "ไทย",
    "Привет",
    "한국",
    "größer",
]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1).map(" ".join))
def test_short_texts_in_utf_8_are_not_taken_for_another_encoding(tmp_path_factory, text):
    record = json.dumps({"request": text, "expect": {"answer": "x"}}, ensure_ascii=False)
    assert load(tmp_path_factory.mktemp("suite"), "a.json", record)[0].request == [text]


def test_comments_and_quoted_hashes_are_kept_apart(tmp_path):
    suite = """\
#first
- id: a #label
  request:   #turns
    - "Look up order #4417" #quoted
    - Is it in C#? # a comment
    - Thanks  #another
  expect:
    answer: 7319 #code
"""
    [task] = load(tmp_path, "a.yaml", suite)
    assert task.request == ["Look up order #4417", "Is it in C#?", "Thanks"]


def test_tools_and_history_have_the_types_of_json(tmp_path):
    suite = """\
- request: 42
  tools:
    - {name: a, returns: [7, -1.5, true, null, "8", 007, 9:30, no, 2031-08-17, {5: 6}]}
  history: [{request: Hi, calls: [{tool: a, args: {n: 3, on: false}}]}]
  expect: {answer: 1.50}
"""
    [task] = load(tmp_path, "a.yaml", suite)
    returned = [7, -1.5, True, None, "8", "007", "9:30", "no", "2031-08-17", {"5": 6}]
    assert task.tools[0].returns == returned
    assert task.history[0].calls[0].args == {"n": 3, "on": False}
    assert (task.request, task.expect.answer.says) == (["42"], ["1.50"])


def test_a_graphs_own_tools_may_be_named(tmp_path):
    suite = "{request: a, failing: refund, expect: {uses: find_order, calls: {tool: refund}}}"
    assert load(tmp_path, "a.yaml", suite)[0].expect.uses == ["find_order"]


def test_python_files_are_found_from_the_suites_folder(tmp_path):
    (tmp_path / "shop.py").touch()
    suite = "{request: a, python_tools: shop.py:tools, expect: {graders: shop.py:check}}"
    [task] = load(tmp_path, "a.yaml", suite)
    assert task.python_tools == f"{tmp_path / 'shop.py'}:tools"
    assert task.expect.graders == [f"{tmp_path / 'shop.py'}:check"]


@pytest.mark.parametrize(
    ("inputs", "outputs"),
    [({"python_tools": "a.py:tools"}, {"answer": "b"}), ({}, {"graders": ["a.py:check"]})],
)
def test_a_dataset_cannot_name_python_to_run(inputs, outputs):
    example = Example(id=uuid4(), inputs={"request": "a", **inputs}, outputs=outputs)
    with pytest.raises(ValueError, match="names Python to run"):
        dataset_suite("theirs", {"one": example})


@pytest.mark.parametrize("truth", [[], [{"area": {"side": [5, ""]}}]])
def test_bfcl_tasks_in_format_1_open(truth):
    inputs = {"request": "a", "functions": [{"name": "area"}]}
    example = Example(id=uuid4(), inputs=inputs, outputs={"calls": truth})
    [task] = dataset_suite("old", {"one": example}).tasks
    assert (task.expect.bfcl, task.expect.calls) == (truth, None)


def test_the_digests_of_stored_rows_still_fit():
    assert load_suite("nezha").tasks[0].scene.digest == "f63349ef2e674c96"


def test_a_sample_is_seeded_and_keeps_the_suites_order():
    suite = load_suite("workflows")
    drawn = suite.pick([], sample=10)
    assert drawn == suite.pick([], sample=10) != suite.pick([], sample=10, seed=1)
    assert drawn == [task for task in suite.tasks if task in drawn]
    assert (len(drawn), suite.pick([], sample=999)) == (10, suite.tasks)


def test_the_examples_in_the_manual_load(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "tasks.md").read_text(encoding="utf-8")
    examples = re.findall(r"```(\w+)\n(.*?)```", manual, re.S)
    (tmp_path / "shop.py").write_text(dict(examples)["python"])
    tasks = [
        task
        for kind, text in examples
        if kind != "python"
        for task in load(tmp_path, f"a.{kind}", text)
    ]
    assert len(tasks) == 7
    assert len(loading.load(next(t.python_tools for t in tasks if t.python_tools))()) == 2
    assert all(DEFINITIONS[kind] in manual for kind in FAILURES)
