"""A mail, and the ways in which it leaves: by SMTP, or as a file."""

import asyncio
import mimetypes
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, getaddresses, make_msgid, parseaddr
from pathlib import Path, PurePosixPath
from typing import Literal
from urllib.parse import unquote
from uuid import uuid4

import idna
from langchain_core.tools import ToolException

from agent.environment import env, private_file
from agent.tools import smtp
from agent.words import ADDRESS

_MARKUP = re.compile(r"<(?!/?p>|br>)|&")


@dataclass(frozen=True)
class Mail:
    recipients: list[str]
    """Everyone who gets it, those in `cc` included."""
    subject: str
    body: str
    cc: list[str] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    """By their sources."""


@dataclass(frozen=True)
class Receipt:
    outcome: Literal["sent", "saved", "unknown"]
    refused: list[str] = field(default_factory=list)
    path: str | None = None
    is_stranded: bool = False
    """It was saved only because no way of delivery is set up."""


Contents = Mapping[str, bytes]
Transport = Callable[[Mail, Contents], Awaitable[Receipt]]


def recipients_of(*lines: str) -> list[str]:
    """The addresses of To and Cc lines. Approval and delivery both use this one reading."""
    unique: dict[str, str] = {}
    for text in filter(str.strip, lines):
        line = text.translate(str.maketrans(";；，、", ",,,,")).strip(" ,")
        found = [address for _, address in getaddresses([line])]
        if "\n" in line or "\r" in line or not found or not all(map(ADDRESS.fullmatch, found)):
            raise ToolException(f"{text!r} is not an email address, or a list of them with commas")
        unique |= {one.lower(): one for one in found if one.lower() not in unique}
    return list(unique.values())


async def deliver(mail: Mail, contents: Contents) -> Receipt:
    return await asyncio.to_thread(_send if env("SMTP_URL") else _save, mail, contents)


def _on_the_wire(address: str) -> str:
    """With its domain in ASCII, which every server takes."""
    name, _, domain = address.rpartition("@")
    try:
        return address if domain.isascii() else f"{name}@{idna.encode(domain, uts46=True).decode()}"
    except UnicodeError:
        raise ToolException(f"nothing was sent: {domain!r} is not a domain") from None


def _compose(mail: Mail, contents: Contents, sender: str) -> EmailMessage:
    to, cc = [one for one in mail.recipients if one not in mail.cc], mail.cc
    is_ascii = "".join(map(_on_the_wire, mail.recipients)).isascii()
    # Seven-bit encoding passes through every relay.
    message = EmailMessage(policy=SMTP.clone(cte_type="7bit", utf8=not is_ascii))
    message["From"] = sender
    for header, listed in (("To", to), ("Cc", cc)):
        if listed:
            message[header] = ", ".join(map(_on_the_wire, listed))
    message["Subject"] = _header_text(mail.subject)
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = make_msgid(domain=parseaddr(sender)[1].rpartition("@")[2])
    message.set_content(mail.body)
    if _MARKUP.search(html := _html(mail.body)):
        message.add_alternative(html, subtype="html")
    for source, data in contents.items():
        main, _, sub = (mimetypes.guess_type(source)[0] or "").partition("/")
        if main in {"", "message", "multipart"}:
            main, sub = "application", "octet-stream"
        name = _header_text(PurePosixPath(source).name)
        message.add_attachment(data, maintype=main, subtype=sub, filename=name)
    return message


def _html(markdown: str) -> str:
    """Without HTML and images, nothing that a model writes can run or be fetched by a reader."""
    from markdown_it import MarkdownIt  # Slow to import.

    return str(MarkdownIt("js-default", {"breaks": True}).disable("image").render(markdown))


def _header_text(text: str) -> str:
    # The library would decode an encoded word here, line breaks and all.
    return " ".join(text.replace("=?", "= ?").split())


def _save(mail: Mail, contents: Contents) -> Receipt:
    message = _compose(mail, contents, env("EMAIL_FROM") or "anyreact@localhost").as_bytes()
    name, chosen = f"{datetime.now():%Y%m%d-%H%M%S}-{uuid4().hex[:8]}.eml", env("EMAIL_FOLDER")
    path = private_file(Path(chosen).expanduser().absolute() / name if chosen else f"outbox/{name}")
    path.write_bytes(message)
    return Receipt("saved", path=str(path), is_stranded=not chosen)


def _send(mail: Mail, contents: Contents) -> Receipt:
    sender = env("EMAIL_FROM") or unquote(smtp.server_url().username or "")
    if "@" not in sender:
        raise ToolException("nothing was sent: set EMAIL_FROM to the sender's address")
    addresses = {_on_the_wire(one): one for one in mail.recipients}
    refused = smtp.send(_compose(mail, contents, sender), list(addresses))
    if refused is None:
        return Receipt("unknown")
    return Receipt("sent", refused=[addresses[one] for one in refused])
