# The server without a licence key. compose.yaml builds it, from the repository's root.
FROM python:3.14-slim

WORKDIR /app
COPY . .
RUN pip install --no-cache-dir --constraint constraints.txt ".[serve]"

RUN useradd --create-home anyreact
USER anyreact
ENV REDIS_BROKER_ENABLED=true AEGRA_CHECKPOINT_DURABILITY=sync UVICORN_TIMEOUT_KEEP_ALIVE=75 \
    N_JOBS_PER_WORKER=50
EXPOSE 2026
# Not `aegra serve`, which would keep a stop signal from reaching the server.
CMD ["uvicorn", "aegra_api.main:app", "--host", "0.0.0.0", "--port", "2026"]
