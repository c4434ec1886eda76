import io
import json
import os
import pty
import signal
import subprocess
import sys

import pytest

from agent.cli.main import main
from tests.support.http import free_port
from tests.support.provider import Reply, action, call, mail

ANN = "ann@example.com"
REQUEST = f"Tell {ANN} that the Orsa bridge is 412 metres long."
COMMAND = [sys.executable, "-m", "agent.cli"]


def test_run_shows_each_step_and_keeps_text_as_text(provider, capsys):
    last = Reply("Answer: It is [bold]42[/] \x1b[2J in all.", reasoning="Easy.")
    provider.requires()
    provider.script(action("calculator", query="6*7"), last)
    assert main(["run", "6*7?", "--set", "tool_calling=text"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[1:-1] == [
        "Thought Next step.",
        'Action calculator {"query": "6*7"}',
        "Result 6*7 = 42",
        "Reasoning Easy.",
        "Answer It is [bold]42[/] \ufffd[2J in all.",
    ]
    assert lines[0].startswith("Model custom/") and lines[-1].endswith("300 tokens in, 30 out")


def test_json_is_one_object(provider, capsys):
    provider.script(call("calculator", query="6*7"), "42")
    assert main(["run", "6*7?", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["status"], result["answer"], result["usage"]["output_tokens"]) == (
        "done",
        "42",
        30,
    )
    assert result["calls"] == [
        {"tool": "calculator", "args": {"query": "6*7"}, "result": "6*7 = 42", "outcome": "ok"}
    ]


@pytest.mark.parametrize(
    ("flags", "to", "status"),
    [
        ([], ANN, "needs_approval"),
        (["--yes"], ANN, "done"),
        (["--yes"], "nn@example.com", "needs_approval"),
    ],
)
def test_without_a_terminal_only_yes_sends_and_only_to_written_addresses(
    provider, smtp, capsys, flags, to, status
):
    provider.script(mail(to), "Sent.")
    code = main(["run", REQUEST, "--json", "--set", "guards=[]", *flags])
    assert json.loads(capsys.readouterr().out)["status"] == status
    assert (code, len(smtp.mails)) == ((0, 1) if status == "done" else (1, 0))


def test_a_terminal_can_edit_a_mail(provider, smtp):
    provider.script(mail(ANN), "Sent.")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"e\n\nA new subject\n\n")
    done = subprocess.run(
        [*COMMAND, "run", REQUEST], stdin=terminal, capture_output=True, timeout=120
    )
    os.close(keyboard)
    os.close(terminal)
    assert (done.returncode, smtp.mails[0]["subject"]) == (0, "A new subject")


def test_chat_remembers(provider, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("First.\n\nSecond.\n"))
    assert main(["chat"]) == 0
    assert len(provider.requests) == 2 and "First." in provider.said()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--set", "max_step=3"], "Did you mean max_steps?"),
        (["--set", "temperature=hot"], "temperature='hot'"),
        (["--set", "temperature"], "KEY=VALUE"),
        (["--model", "deepseek-chat"], "retired"),
        (["--model", "gpt-6-luna"], "set OPENAI_API_KEY"),
    ],
)
def test_a_mistake_gets_one_line(capsys, arguments, said):
    assert main(["run", "Hi", *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line


def test_models_says_what_answers_and_what_to_set(provider, monkeypatch, capsys):
    monkeypatch.setenv("OLLAMA_BASE_URL", f"http://127.0.0.1:{free_port()}/v1")
    assert main(["models"]) == 0
    shown = capsys.readouterr().out
    assert all(
        part in shown for part in ("reachable: listed-model", "set ARK_API_KEY", "ollama serve")
    )


def test_a_dotenv_from_windows_is_read(provider, tmp_path):
    (tmp_path / ".env").write_bytes(b"\xef\xbb\xbfANYREACT_MODEL=custom/from-file\r\n")
    env = {
        k: v for k, v in os.environ.items() if k not in {"ANYREACT_MODEL", "PYTHON_DOTENV_DISABLED"}
    }
    subprocess.run([*COMMAND, "run", "Hi"], cwd=tmp_path, env=env, check=True, capture_output=True)
    assert provider.requests[0]["model"] == "from-file"


def test_ctrl_c_hangs_up_on_the_model(provider):
    provider.script(Reply("word " * 200, pause=0.2))
    with subprocess.Popen(
        [*COMMAND, "run", "Hi"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        process.stdout.read(len("Answer    word"))
        process.send_signal(signal.SIGINT)
        complaint = process.communicate()[1]
    assert (process.returncode, complaint.strip()) == (130, b"anyreact: interrupted.")
    assert provider.hung_up.wait(10)
