"""Fetches a web page, but never from the operator's own network."""

import asyncio
import ipaddress
import socket
from collections.abc import Awaitable, Callable
from pathlib import PurePosixPath

import httpx
from langchain_core.tools import ToolException

from agent.environment import env_list
from agent.tls import tls_context
from agent.tools.documents.reading import MEDIA_TYPES

Resolver = Callable[[str], Awaitable[list[str]]]

MAX_BYTES, MAX_SECONDS = 10_000_000, 30.0
_MAX_REDIRECTS = 5
_SUFFIXES = {kind: suffix for suffix, kind in MEDIA_TYPES.items()}
_SUFFIXES |= {"text/plain": ".txt", "application/xhtml+xml": ".html"}
_TRANSLATED = ipaddress.ip_network("64:ff9b::/96")


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(entry[4][0]) for entry in found]


async def fetch(address: str, resolver: Resolver = resolve) -> tuple[bytes, str]:
    """The page, and the suffix of its kind."""
    try:
        tls = await asyncio.to_thread(tls_context)
        # A proxy would look the name up again, and might get another answer.
        client = httpx.AsyncClient(verify=tls, trust_env=False, timeout=None)
        async with asyncio.timeout(MAX_SECONDS), client:
            url = httpx.URL(address)
            for _ in range(_MAX_REDIRECTS + 1):
                response = await client.send(await _request(url, resolver), stream=True)
                if not response.has_redirect_location:
                    return await _body(response, url)
                await response.aclose()
                url = url.join(response.headers["location"])
    except TimeoutError:
        raise ToolException(f"the page took more than {MAX_SECONDS:g} s") from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
        raise ToolException(f"the page could not be fetched ({type(error).__name__})") from None
    raise ToolException("the page redirects too often")


async def _request(url: httpx.URL, resolver: Resolver) -> httpx.Request:
    """To the very address that was checked, so that a second look-up cannot change it."""
    if url.scheme not in {"http", "https"} or not url.host:
        raise ToolException("only http and https addresses can be read")
    host = url.raw_host.decode()
    addresses = await resolver(host)
    is_allowed = host in map(str.lower, env_list("ANYREACT_PRIVATE_HOSTS"))
    if not addresses or not (is_allowed or all(map(is_public, addresses))):
        raise ToolException(
            f"{host} is a private address. The operator can list it in ANYREACT_PRIVATE_HOSTS"
        )
    # Uncompressed, so that the limit on size holds before anything is unpacked.
    headers = {"host": url.netloc.decode(), "accept-encoding": "identity", "user-agent": "anyreact"}
    pinned = url.copy_with(host=min(addresses, key=lambda one: ":" in one), userinfo=b"")
    return httpx.Request("GET", pinned, headers=headers, extensions={"sni_hostname": host})


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):  # It may carry an IPv4 address inside it.
        translated = ipaddress.IPv4Address(int(ip) % 2**32) if ip in _TRANSLATED else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    is_local = isinstance(ip, ipaddress.IPv6Address) and ip.is_site_local
    return ip.is_global and not (ip.is_multicast or ip.is_reserved or is_local)


async def _body(response: httpx.Response, url: httpx.URL) -> tuple[bytes, str]:
    if not response.is_success:
        raise ToolException(f"the page gave {response.status_code} {response.reason_phrase}")
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    suffix = _SUFFIXES.get(kind) or PurePosixPath(url.path).suffix.lower()
    if suffix not in MEDIA_TYPES:
        raise ToolException(f"the page is of the type {kind!r:.80}, which is not read")
    body = bytearray()
    async for piece in response.aiter_bytes():
        body += piece
        if len(body) > MAX_BYTES:
            raise ToolException(f"the page is over the limit of {MAX_BYTES // 1_000_000} MB")
    if response.charset_encoding and kind.startswith("text/"):
        return body.decode(response.encoding or "utf-8", "replace").encode(), suffix
    return bytes(body), suffix
