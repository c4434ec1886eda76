"""What one user of a server may spend."""

import time
from collections import Counter
from datetime import UTC, date, datetime

from agent.environment import env_number

_DAY_SECONDS = 86_400


def max_runs() -> int:
    return int(env_number("ANYREACT_USER_RUNS", 16))


def max_steps() -> int:
    return int(env_number("ANYREACT_MAX_STEPS", 50))


def daily_tokens() -> int:
    return int(env_number("ANYREACT_USER_TOKENS", 10_000_000))


def today() -> date:
    return datetime.now(UTC).date()


class OverQuota(Exception):
    def __init__(self, reason: str, seconds: int) -> None:
        super().__init__(f"{reason} Try again in {seconds} s.")
        self.seconds = seconds


class Spending:
    """Counts in this process. A deployment puts one in its place that all its servers share."""

    def __init__(self) -> None:
        self._day, self._tokens = today(), Counter[str]()

    async def add(self, user: str, tokens: int) -> None:
        self._note(user, self._known(user) + tokens)

    async def refresh(self, user: str) -> None:
        """Learns what other servers have counted."""

    def check(self, user: str) -> None:
        if self._known(user) >= (limit := daily_tokens()):
            left = _DAY_SECONDS - int(time.time()) % _DAY_SECONDS
            raise OverQuota(f"You have used today's {limit:,} tokens.", left)

    def _known(self, user: str) -> int:
        if self._day != today():
            self._day, self._tokens = today(), Counter()
        return self._tokens[user]

    def _note(self, user: str, total: int) -> None:
        self._tokens[user] = max(total, self._known(user))


spending = Spending()
