"""The `email` tool. The graph obtains any approval before it calls this."""

import asyncio
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import ToolException, tool

from agent.prompts import tools as say
from agent.tools.documents.library import Library
from agent.tools.mail import Mail, recipients_of
from agent.tools.services import Services

MAX_ATTACHED_BYTES = 18_000_000  # 25 MB once encoded, which is what most servers take.


@tool(description=say.EMAIL, response_format="content_and_artifact")
async def email(
    recipient: Annotated[str, say.RECIPIENT],
    subject: str,
    body: Annotated[str, say.BODY],
    config: RunnableConfig,
    attachments: Annotated[list[str] | None, say.ATTACHMENTS] = None,
    cc: Annotated[str | None, say.CC] = None,
) -> tuple[str, dict[str, Any]]:
    if not (everyone := recipients_of(recipient, cc or "")):
        raise ToolException("there is no recipient")
    services = Services.of(config)
    contents = await asyncio.to_thread(_read, attachments, services.library) if attachments else {}
    copied = everyone[len(recipients_of(recipient)) :]
    mail = Mail(everyone, subject, body, copied, list(contents))
    receipt = await services.deliver(mail, contents)
    reached = ", ".join(address for address in mail.recipients if address not in receipt.refused)
    report = {
        "sent": say.PARTLY_SENT if receipt.refused else say.SENT,
        "saved": say.SAVED if receipt.is_stranded else say.FILED,
        "unknown": say.UNKNOWN_DELIVERY,
    }[receipt.outcome].format(recipients=reached, refused=", ".join(receipt.refused))
    attached = say.ATTACHED.format(files=", ".join(contents)) if contents else ""
    return f"{report} {attached}".strip(), {"mail": asdict(mail), **asdict(receipt)}


def _read(sources: list[str], library: Library) -> dict[str, bytes]:
    try:
        files = {file.source: file for file in map(library.find, sources)}
    except ToolException as error:
        raise ToolException(f"nothing was sent: {error}") from None
    if sum(file.size for file in files.values()) > MAX_ATTACHED_BYTES:
        limit = MAX_ATTACHED_BYTES // 1_000_000
        raise ToolException(f"nothing was sent: the attachments are over the limit of {limit} MB")
    return {source: Path(file.path).read_bytes() for source, file in files.items()}
