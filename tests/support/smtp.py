"""A real SMTP server on loopback."""

import asyncio
import email
import email.policy
from contextlib import contextmanager

from aiosmtpd.controller import Controller

from tests.support.http import free_port


class Inbox:
    def __init__(self, port):
        self.port = port
        self.mails, self.envelopes = [], []
        self.drops_the_line = False
        self.early_drops = 0
        self.pause = 0
        """Seconds between taking a mail and saying so."""

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.early_drops:
            self.early_drops -= 1
            server.transport.abort()
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        self.envelopes.append(envelope.rcpt_tos)
        await asyncio.sleep(self.pause)
        if self.drops_the_line:
            server.transport.abort()
        return "250 OK"


@contextmanager
def mail_server(**options):
    inbox = Inbox(free_port())
    controller = Controller(
        inbox,
        hostname="127.0.0.1",
        port=inbox.port,
        server_hostname="localhost",
        ready_timeout=30,
        **options,
    )
    controller.start()
    try:
        yield inbox
    finally:
        controller.stop()
