# Serves graph.py on Aegra. Run it with --env-file .env, which must give DATABASE_URL, REDIS_URL,
# ANYREACT_TOKENS and a model's key.
FROM python:3.14-slim

WORKDIR /app
COPY wheels wheels
COPY requirements.txt .
RUN pip install --no-cache-dir "$(ls wheels/anyreact-*.whl)[serve]" -r requirements.txt
COPY . .

RUN useradd --create-home anyreact
USER anyreact
ENV REDIS_BROKER_ENABLED=true AEGRA_CHECKPOINT_DURABILITY=sync UVICORN_TIMEOUT_KEEP_ALIVE=75 \
    N_JOBS_PER_WORKER=50
EXPOSE 2026
CMD ["uvicorn", "aegra_api.main:app", "--host", "0.0.0.0", "--port", "2026"]
