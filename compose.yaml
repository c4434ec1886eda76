name: anyreact

services:
  server:
    build:
      context: .
      dockerfile: deploy/aegra.Dockerfile
    env_file: .env
    environment:
      ANYREACT_TOKENS: ${ANYREACT_TOKENS:?set ANYREACT_TOKENS in .env}
      DATABASE_URL: postgresql://anyreact:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres:5432/anyreact
      REDIS_URL: redis://redis:6379/0
    # Tokens travel in the clear, so put a proxy with TLS in front before opening this up.
    ports: ["127.0.0.1:2026:2026"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    stop_grace_period: 40s
    restart: unless-stopped

  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: anyreact
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "anyreact"]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7-bookworm
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
