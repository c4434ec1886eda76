import csv
import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.evals.suites import load_suite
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
        ("a.csv", "a,b", "needs a header"),
        ("a.csv", "request,answer\ncafé,b".encode("cp1252"), "line 2 is not UTF-8"),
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
