import os
import re

import pytest

from tests.support.provider import Provider
from tests.support.smtp import mail_server

_OURS = re.compile(
    r"(ANYREACT|OPENAI|DEEPSEEK|ARK|OPENROUTER|DASHSCOPE|OLLAMA|CUSTOM|TAVILY|SEARXNG|SEARCH|SMTP"
    r"|ANTHROPIC|GOOGLE|GEMINI|AZURE|AWS|BEDROCK|EMAIL|LANGSMITH|LANGCHAIN|LANGGRAPH)_"
)
for name in [name for name in os.environ if _OURS.match(name)]:
    del os.environ[name]
os.environ.update(
    LANGSMITH_TRACING="false",
    LANGGRAPH_CLI_NO_ANALYTICS="1",
    LANGGRAPH_NO_VERSION_CHECK="true",
    HF_HUB_DISABLE_TELEMETRY="1",
    PYTHON_DOTENV_DISABLED="1",
)


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=2, help="crashes in tests/server/test_crashes.py")


@pytest.fixture(autouse=True)
def data_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("ANYREACT_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(autouse=True)
def closed_worlds_off(monkeypatch):
    """`eval --graph` switches them on for its process, and a later server would inherit that."""
    monkeypatch.setenv("ANYREACT_CLOSED_WORLDS", "")


@pytest.fixture
def documents(tmp_path, monkeypatch):
    folder = tmp_path / "documents"
    folder.mkdir()
    (folder / "bridge.md").write_text("# Orsa bridge\n\nThe Orsa bridge is 412 metres long.")
    (folder / "tunnel.txt").write_text("The Kvarn tunnel is 9,100 metres long.")
    (folder / "cafe.txt").write_text("Reviews of Cafe Brio complain about cold coffee.")
    monkeypatch.setenv("SEARCH_DIR", str(folder))
    return folder


@pytest.fixture
def provider(monkeypatch, documents):
    """A scripted server, set up as the default model."""
    with Provider() as server:
        monkeypatch.setenv("CUSTOM_BASE_URL", server.url)
        monkeypatch.setenv("ANYREACT_MODEL", f"custom/scripted-{server.port}-{id(server)}")
        yield server


@pytest.fixture
def smtp(monkeypatch):
    with mail_server() as server:
        monkeypatch.setenv("SMTP_URL", f"smtp://127.0.0.1:{server.port}")
        monkeypatch.setenv("EMAIL_FROM", "agent@example.com")
        yield server
