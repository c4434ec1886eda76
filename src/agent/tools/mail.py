"""A mail, and the ways in which it leaves: SMTP, or a file when no server is set."""

import asyncio
import smtplib
import ssl
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, getaddresses, make_msgid, parseaddr
from typing import Literal
from urllib.parse import SplitResult, unquote, urlsplit
from uuid import uuid4

from langchain_core.tools import ToolException

from agent.environment import env, private_file
from agent.words import ADDRESS

_TIMEOUT = 30
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}


@dataclass(frozen=True)
class Mail:
    recipients: list[str]
    subject: str
    body: str


@dataclass(frozen=True)
class Receipt:
    outcome: Literal["sent", "saved", "unknown"]
    refused: list[str] = field(default_factory=list)
    path: str | None = None


Transport = Callable[[Mail], Awaitable[Receipt]]


def recipients_of(text: str) -> list[str]:
    """The addresses of a To line. Approval and delivery both use this one reading."""
    line = text.translate(str.maketrans(";；，、", ",,,,")).strip(" ,")
    found = [address for _, address in getaddresses([line])]
    if "\n" in line or "\r" in line or not found or not all(map(ADDRESS.fullmatch, found)):
        raise ToolException(f"{text!r} is not an email address, or a comma-separated list of them")
    return list({address.lower(): address for address in found}.values())


async def deliver(mail: Mail) -> Receipt:
    return await asyncio.to_thread(_send if env("SMTP_URL") else _save, mail)


def _compose(mail: Mail, sender: str) -> EmailMessage:
    # Seven-bit encoding passes through every relay.
    message = EmailMessage(policy=SMTP.clone(cte_type="7bit"))
    message["From"] = sender
    message["To"] = ", ".join(mail.recipients)
    # The library would decode an encoded word here, line breaks and all.
    message["Subject"] = " ".join(mail.subject.replace("=?", "= ?").split())
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = make_msgid(domain=parseaddr(sender)[1].rpartition("@")[2])
    message.set_content(mail.body)
    return message


def _save(mail: Mail) -> Receipt:
    message = _compose(mail, env("EMAIL_FROM") or "anyreact@localhost").as_bytes()
    path = private_file(f"outbox/{datetime.now():%Y%m%d-%H%M%S}-{uuid4().hex[:8]}.eml")
    path.write_bytes(message)
    return Receipt("saved", path=str(path))


def _send(mail: Mail) -> Receipt:
    url = _server_url()
    sender = env("EMAIL_FROM") or unquote(url.username or "")
    if "@" not in sender:
        raise ToolException("nothing was sent: set EMAIL_FROM to the sender's address")
    message = _compose(mail, sender)
    try:
        with closing(_connect(url)) as server:
            _secure_and_log_in(server, url)
            try:
                refused = server.send_message(message, to_addrs=mail.recipients)
            except smtplib.SMTPServerDisconnected:
                # The server may have accepted the mail before the line went dead.
                return Receipt("unknown")
            with suppress(OSError):
                server.quit()
            return Receipt("sent", refused=list(refused))
    except smtplib.SMTPAuthenticationError:
        raise ToolException("nothing was sent: the mail server refused SMTP_URL's login") from None
    except OSError as error:
        raise ToolException(f"nothing was sent: the mail server failed ({error})") from None


def _server_url() -> SplitResult:
    with suppress(ValueError):
        url = urlsplit(env("SMTP_URL"))
        if url.scheme in {"smtp", "smtps"} and url.hostname and url.port != 0:
            return url
    raise ToolException(
        "nothing was sent: SMTP_URL must look like smtp://user:password@host:587 or smtps://..., "
        "with special characters in the login percent-encoded"
    )


def _connect(url: SplitResult) -> smtplib.SMTP:
    host = url.hostname or ""
    if url.scheme == "smtps":
        tls = ssl.create_default_context()
        return smtplib.SMTP_SSL(host, url.port or 465, timeout=_TIMEOUT, context=tls)
    return smtplib.SMTP(host, url.port or 587, timeout=_TIMEOUT)


def _secure_and_log_in(server: smtplib.SMTP, url: SplitResult) -> None:
    server.ehlo()
    # Only a server on this machine may go without TLS. For others, starttls raises.
    if url.scheme == "smtp" and (server.has_extn("starttls") or url.hostname not in _LOOPBACK):
        server.starttls(context=ssl.create_default_context())
    if url.username:
        server.login(unquote(url.username), unquote(url.password or ""))
