"""Tries a model call again after an outage, within a deadline."""

import asyncio
from collections.abc import Awaitable, Callable

from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception,
    wait_exponential,
    wait_random,
)

from agent.environment import env_number
from agent.models.catalog import ModelSpec
from agent.models.errors import ModelError, Unreachable, explain

_ATTEMPTS = 6
_BACKOFF = wait_exponential(multiplier=0.4, max=8) + wait_random(0, 0.4)


def deadline_for(spec: ModelSpec) -> float:
    return env_number("ANYREACT_MODEL_TIMEOUT", 300 if spec.provider.hosted else 600)


async def persist[T](call: Callable[[], Awaitable[T]], spec: ModelSpec, is_patient: bool) -> T:
    async def attempt() -> T:
        try:
            return await call()
        except Exception as error:
            if plain := explain(error, spec):
                raise plain from None  # The original may quote a key.
            raise

    deadline = deadline_for(spec)

    def is_hopeless(state: RetryCallState) -> bool:
        is_worth_it = is_patient and not isinstance(_failure(state), Unreachable)
        attempts = _ATTEMPTS if is_worth_it else 2
        elapsed = (state.seconds_since_start or 0) + state.upcoming_sleep
        return state.attempt_number >= attempts or elapsed >= deadline

    retrying = AsyncRetrying(
        retry=retry_if_exception(lambda e: isinstance(e, ModelError) and e.kind == "outage"),
        wait=lambda state: max(_BACKOFF(state), getattr(_failure(state), "retry_after", 0)),
        stop=is_hopeless,
        reraise=True,
    )
    try:
        async with asyncio.timeout(deadline):
            return await retrying(attempt)
    except TimeoutError:
        message = f"{spec.id} gave no reply in {deadline:g} s (ANYREACT_MODEL_TIMEOUT)."
        raise ModelError("outage", message) from None


def _failure(state: RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None
