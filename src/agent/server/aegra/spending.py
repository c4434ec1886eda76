"""Each user's tokens, counted in Postgres for all servers together."""

import logging

from agent.quota import Spending, today
from agent.server.aegra.services import database, sql

_ADD = """
INSERT INTO anyreact_spending AS held VALUES (%s, %s, %s)
ON CONFLICT (user_id) DO UPDATE SET day = excluded.day,
    tokens = excluded.tokens + CASE WHEN held.day = excluded.day THEN held.tokens ELSE 0 END
RETURNING tokens
"""
_READ = "SELECT tokens FROM anyreact_spending WHERE user_id = %s AND day = %s"


async def create_table() -> None:
    async with database().lg_pool.connection() as connection, connection.transaction():
        await connection.execute("SELECT pg_advisory_xact_lock(hashtext('anyreact_spending'))")
        await connection.execute(
            "CREATE TABLE IF NOT EXISTS anyreact_spending "
            "(user_id text PRIMARY KEY, day date NOT NULL, tokens bigint NOT NULL)"
        )


class SharedSpending(Spending):
    async def add(self, user: str, tokens: int) -> None:
        try:
            self._note(user, (await sql(_ADD, user, today(), tokens))[0]["tokens"])
        except Exception as error:  # The step is paid for, and should not be lost over this.
            logging.getLogger(__name__).warning("Tokens not counted: %s", type(error).__name__)
            await super().add(user, tokens)

    async def refresh(self, user: str) -> None:
        for row in await sql(_READ, user, today()):
            self._note(user, row["tokens"])
