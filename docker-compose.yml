# PostgreSQL and Redis for running Sluice on this machine as it runs in production. `npm start` needs neither.
#
#   docker compose up --wait
#   export DATABASE_URL=postgresql://sluice:sluice@127.0.0.1:5432/sluice REDIS_URL=redis://127.0.0.1:6379
#   export SLUICE_MASTER_KEY=$(openssl rand -base64 32)    # keep it: stored secrets are lost without it
#   npm start
name: sluice

services:
  postgres:
    image: postgres:18
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: sluice
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-sluice}
      POSTGRES_DB: sluice
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C
    ports:
      - 127.0.0.1:${POSTGRES_PORT:-5432}:5432
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, since the image's temporary server answers on the socket while it is still setting up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sluice]
      interval: 2s
      retries: 30

  redis:
    image: redis:8
    # BullMQ loses jobs if Redis evicts keys.
    command: [redis-server, --appendonly, 'yes', --maxmemory-policy, noeviction]
    ports:
      - 127.0.0.1:${REDIS_PORT:-6379}:6379
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  postgres:
  redis:
