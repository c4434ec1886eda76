"""The `email` tool. The graph obtains any approval before it calls this."""

from dataclasses import asdict
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool

from agent.prompts import tools as say
from agent.tools.mail import Mail, recipients_of
from agent.tools.services import Services


@tool(description=say.EMAIL, response_format="content_and_artifact")
async def email(
    recipient: str, subject: str, body: str, config: RunnableConfig
) -> tuple[str, dict[str, Any]]:
    mail = Mail(recipients_of(recipient), subject, body)
    receipt = await Services.of(config).deliver(mail)
    reached = ", ".join(address for address in mail.recipients if address not in receipt.refused)
    report = {
        "sent": say.PARTLY_SENT if receipt.refused else say.SENT,
        "saved": say.SAVED,
        "unknown": say.UNKNOWN_DELIVERY,
    }[receipt.outcome].format(recipients=reached, refused=", ".join(receipt.refused))
    return report, {"mail": asdict(mail), **asdict(receipt)}
