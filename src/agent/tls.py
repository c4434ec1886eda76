"""One TLS context for every client, since loading the certificates takes tens of milliseconds."""

import ssl
from functools import cache

tls_context = cache(ssl.create_default_context)
