"""Hands a message to the operator's mail server, and tells "not sent" from "unknown"."""

import smtplib
import ssl
from base64 import b64encode
from contextlib import closing, suppress
from email.message import EmailMessage
from urllib.parse import SplitResult, unquote, urlsplit

from langchain_core.tools import ToolException

from agent.environment import env

_TIMEOUT = 30
_TRIES = 2
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_GO_AHEAD, _LOGGED_IN = 354, 235


class _Plain(smtplib.SMTP):
    has_taken_data = False
    """Until the server has asked for the message, it cannot have it."""

    def getreply(self) -> tuple[int, bytes]:
        code, text = super().getreply()
        self.has_taken_data |= code == _GO_AHEAD
        return code, text


class _Encrypted(_Plain, smtplib.SMTP_SSL):
    pass


def server_url() -> SplitResult:
    with suppress(ValueError):
        url = urlsplit(env("SMTP_URL"))
        if url.scheme in {"smtp", "smtps"} and url.hostname and url.port != 0:
            return url
    raise ToolException(
        "nothing was sent: SMTP_URL must look like smtp://user:password@host:587 or smtps://..., "
        "with special characters in the login percent-encoded"
    )


def send(message: EmailMessage, recipients: list[str], tries: int = _TRIES) -> list[str] | None:
    """The recipients that were refused, or None if nobody knows whether the message went."""
    url = server_url()
    try:
        with closing(_connect(url)) as server:
            _secure_and_log_in(server, url)
            try:
                refused = server.send_message(message, to_addrs=recipients)
            except smtplib.SMTPServerDisconnected:
                if server.has_taken_data:
                    return None
                raise
            with suppress(OSError):
                server.quit()
            return list(refused)
    except smtplib.SMTPAuthenticationError:
        raise ToolException("nothing was sent: the mail server refused SMTP_URL's login") from None
    except OSError as error:
        if tries > 1 and isinstance(error, smtplib.SMTPServerDisconnected):
            return send(message, recipients, tries - 1)
        raise ToolException(f"nothing was sent: the mail server failed ({error})") from None


def _connect(url: SplitResult) -> _Plain:
    host = url.hostname or ""
    if url.scheme == "smtps":
        tls = ssl.create_default_context()
        return _Encrypted(host, url.port or 465, timeout=_TIMEOUT, context=tls)
    return _Plain(host, url.port or 587, timeout=_TIMEOUT)


def _secure_and_log_in(server: smtplib.SMTP, url: SplitResult) -> None:
    server.ehlo()
    # Only a server on this machine may go without TLS. For others, starttls raises.
    if url.scheme == "smtp" and (server.has_extn("starttls") or url.hostname not in _LOOPBACK):
        server.starttls(context=ssl.create_default_context())
        server.ehlo()
    user, password = unquote(url.username or ""), unquote(url.password or "")
    if not (user + password).isascii():  # smtplib would raise, though PLAIN takes UTF-8.
        secret = b64encode(f"\0{user}\0{password}".encode()).decode()
        code, reply = server.docmd("AUTH", f"PLAIN {secret}")
        if code != _LOGGED_IN:
            raise smtplib.SMTPAuthenticationError(code, reply)
    elif user:
        server.login(user, password)
