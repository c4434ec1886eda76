"""Aegra's own connections to Postgres and Redis."""

import asyncio
from importlib import import_module
from typing import Any

_PING_SECONDS = 2


def aegra(module: str) -> Any:
    return import_module(f"aegra_api.{module}")


def database() -> Any:
    return aegra("core.database").db_manager


def redis() -> Any:
    is_used = aegra("settings").settings.redis.REDIS_BROKER_ENABLED
    return aegra("core.redis_manager").redis_manager.get_client() if is_used else None


async def sql(statement: str, *values: Any) -> list[dict[str, Any]]:
    async with database().lg_pool.connection() as connection:
        cursor = await connection.execute(statement, values)
        return list(await cursor.fetchall()) if cursor.description else []


async def is_redis_up() -> bool:
    try:
        return not (client := redis()) or await asyncio.wait_for(client.ping(), _PING_SECONDS)
    except Exception:
        return False


async def outage() -> str | None:
    """The name of the service that does not answer."""
    try:
        await asyncio.wait_for(sql("SELECT 1"), _PING_SECONDS)
    except Exception:
        return "Postgres"
    return None if await is_redis_up() else "Redis"
