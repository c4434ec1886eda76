"""Fetches an open model's weights, and keeps a quantised copy so that later starts are quick."""

import hashlib
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock
from huggingface_hub import constants, hf_hub_download, snapshot_download, try_to_load_from_cache
from platformdirs import user_cache_path

from agent.models.errors import ModelError
from agent.models.memory import check_room

_FILES = ["*.safetensors", "*.json", "*.jinja", "tokenizer.model"]
_SMALL_BYTES = 1_000_000_000
# mistral.rs sometimes stops for good before it writes the weights, with every thread asleep.
_STALL_SECONDS, _TRIES = 20, 3
# A limit of years may be set to mean none, and httpcore2 fails on one above 24 days.
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 86_400)


def quantised(name: str) -> Path:
    """The folder with the quantised weights of a Hugging Face id or a local folder."""
    local = Path(name).expanduser()
    files = sorted(local.resolve().glob("*.safetensors")) if local.is_dir() else []
    version = [(str(file), file.stat().st_mtime_ns) for file in files] or name
    digest = hashlib.sha256(repr(version).encode()).hexdigest()[:12]
    folder = user_cache_path("anyreact") / "weights" / f"{local.name}-{digest}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            _quantise(name, local if local.is_dir() else _download(name), folder)
    return folder


def gguf_file(name: str) -> Path:
    """A local file, or owner/repository/file on Hugging Face."""
    if (local := Path(name).expanduser()).is_file():
        check_room(name, local.stat().st_size)
        return local.absolute()
    *repository, file = name.split("/", 2)
    repo = "/".join(repository)
    with _fetching(name, "file"):
        if isinstance(kept := try_to_load_from_cache(repo, file), str):
            return Path(kept)
        check_room(name, hf_hub_download(repo, file, dry_run=True).file_size or 0)
        print(f"Fetching {name} from Hugging Face.", file=sys.stderr)
        return Path(hf_hub_download(repo, file))


def _download(name: str) -> Path:
    with _fetching(name, "folder"):
        files = snapshot_download(name, allow_patterns=_FILES, ignore_patterns="*/*", dry_run=True)
        check_room(name, sum(file.file_size or 0 for file in files))
        print(f"Fetching {name} from Hugging Face.", file=sys.stderr)
        return Path(snapshot_download(name, allow_patterns=_FILES, ignore_patterns="*/*"))


@contextmanager
def _fetching(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        message = f"{name} is not a {kind}, and could not be fetched from Hugging Face: {reason}"
        raise ModelError("refused", message) from error


def _quantise(name: str, source: Path, folder: Path) -> None:
    size = sum(file.stat().st_size for file in source.glob("*.safetensors"))
    if not size:
        advice = "For a GGUF, name its file too, as in owner/repository/model.gguf."
        raise ModelError("refused", f"{name} has no .safetensors weights. {advice}")
    check_room(name, size)
    print("Quantising the model. This happens once, and takes a few minutes.", file=sys.stderr)
    # Built aside and then renamed, so that an interrupted run leaves nothing that looks whole.
    draft = folder.with_name(f"{folder.name}.partial")
    # The smallest models lose too much at 4 bits, and save little.
    level = "Q8_0" if size < _SMALL_BYTES else "Q4K"
    # In a process of its own, which hands back the gigabytes that it needs.
    command = [sys.executable, "-P", "-c", _QUANTISE, str(source), str(draft / "model.uqff"), level]
    for _ in range(_TRIES):
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        if (ended := run_unless_stalled(command, _STALL_SECONDS)) is not None:
            break
    else:
        raise ModelError("refused", "The model could not be quantised: mistral.rs kept stalling.")
    code, complaint = ended
    if code:
        reason = "it ran out of memory" if code == -9 else complaint.strip().rpartition("\n")[2]
        raise ModelError("refused", f"The model could not be quantised: {reason}")
    draft.rename(folder)


def run_unless_stalled(command: list[str], seconds: float) -> tuple[int, str] | None:
    """The exit code and the error output, or None if it did no work for that long."""
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as run:
        worked, start = 0.0, time.monotonic()
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    complaint = run.communicate(timeout=seconds)[1]
                    return run.returncode, complaint
                before, worked = worked, sum(run.cpu_times()[:2])
                if worked - before < seconds / 100:
                    return None
                print(f"Still quantising, {time.monotonic() - start:.0f} s in.", file=sys.stderr)
        finally:
            with suppress(psutil.NoSuchProcess):
                run.kill()


# Left to choose, it would hold every weight in 32 bits: 16 GB for a model of 3B.
_QUANTISE = """
import sys, mistralrs
source, target, level = sys.argv[1:]
dtype = mistralrs.ModelDType.BF16
which = mistralrs.Which.Plain(model_id=source, write_uqff=target, dtype=dtype)
mistralrs.Runner(which=which, in_situ_quant=level, token_source="none")
"""
