"""The container files, as far as they can be checked without a Docker engine."""

import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import yaml

from tests.support.servers import ROOT


def test_the_dockerfile_is_what_langgraph_generates(tmp_path):
    folder = tmp_path / "anyreact"  # The folder's name ends up in the file.
    shutil.copytree(ROOT / "src", folder / "src")
    for name in ("langgraph.json", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    command = [Path(sys.executable).with_name("langgraph"), "dockerfile", "Dockerfile"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    generated = (folder / "Dockerfile").read_text()
    assert (ROOT / "Dockerfile").read_text() == generated
    assert f"langgraph-api:{version('langgraph-api')}-" in generated


def test_every_dependency_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed = project["dependencies"] + project["optional-dependencies"]["serve"]
    pins = (ROOT / "constraints.txt").read_text()
    assert {re.match(r"[\w-]+", line)[0] for line in needed} <= set(
        re.findall(r"(?m)^(\S+)==", pins)
    )


def test_only_listed_files_enter_an_image():
    rules = [r for r in (ROOT / ".dockerignore").read_text().splitlines() if not r.startswith("#")]
    allowed = {rule[1:] for rule in rules if rule.startswith("!")}
    assert (rules[0], rules[-1]) == ("*", "**/.env*")
    assert allowed == {
        "LICENSE",
        "README.md",
        "constraints.txt",
        "langgraph.json",
        "pyproject.toml",
        "src",
    }


def test_compose_publishes_only_the_server_and_only_on_loopback():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    assert [port for one in services.values() for port in one.get("ports", [])] == [
        "127.0.0.1:2026:2026"
    ]
    assert "EXPOSE 2026" in (ROOT / services["server"]["build"]["dockerfile"]).read_text()
