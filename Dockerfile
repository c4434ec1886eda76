FROM langchain/langgraph-api:0.20.8-py3.14

COPY pyproject.toml constraints.txt /tmp/pinned/
RUN uv pip install --system --no-cache-dir -c /tmp/pinned/constraints.txt -r /tmp/pinned/pyproject.toml

# -- Adding local package . --
ADD . /deps/anyreact
# -- End of local package . --

# -- Installing all local dependencies --
RUN for dep in /deps/*; do             echo "Installing $dep";             if [ -d "$dep" ]; then                 echo "Installing $dep";                 (cd "$dep" && PYTHONDONTWRITEBYTECODE=1 uv pip install --system --no-cache-dir -c /api/constraints.txt -e .);             fi;         done
# -- End of local dependencies install --
ENV LANGGRAPH_AUTH='{"path": "/deps/anyreact/src/agent/server/auth.py:auth", "disable_studio_auth": true}'
ENV LANGGRAPH_HTTP='{"app": "/deps/anyreact/src/agent/server/app.py:app", "disable_a2a": true, "disable_mcp": true, "disable_webhooks": true}'
ENV LANGSERVE_GRAPHS='{"agent": {"path": "/deps/anyreact/src/agent/graph.py:graph", "description": "Finishes multi-step work: searches, calculates, summarises and emails."}}'



# -- Ensure user deps didn't inadvertently overwrite langgraph-api
RUN mkdir -p /api/langgraph_api /api/langgraph_runtime /api/langgraph_license && touch /api/langgraph_api/__init__.py /api/langgraph_runtime/__init__.py /api/langgraph_license/__init__.py
RUN PYTHONDONTWRITEBYTECODE=1 uv pip install --system --no-cache-dir --no-deps -e /api
# -- End of ensuring user deps didn't inadvertently overwrite langgraph-api --
# -- Removing build deps from the final image ~<:===~~~ --
RUN pip uninstall -y pip setuptools wheel
RUN rm -rf /usr/local/lib/python*/site-packages/pip* /usr/local/lib/python*/site-packages/setuptools* /usr/local/lib/python*/site-packages/wheel* && find /usr/local/bin -name "pip*" -delete || true
RUN rm -rf /usr/lib/python*/site-packages/pip* /usr/lib/python*/site-packages/setuptools* /usr/lib/python*/site-packages/wheel* && find /usr/bin -name "pip*" -delete || true
RUN uv pip uninstall --system pip setuptools wheel && rm /usr/bin/uv /usr/bin/uvx

WORKDIR /deps/anyreact