# The scaled mode on one machine. Put HANDOFF_SECRET_KEY and POSTGRES_PASSWORD, and any other settings, in .env.
x-handoff: &handoff
  build: .
  restart: unless-stopped
  init: true
  stop_grace_period: 80s
  env_file: .env
  environment:
    DATABASE_URL: postgres://handoff:${POSTGRES_PASSWORD:?set it in .env}@postgres/handoff
    REDIS_URL: redis://redis/0
    HANDOFF_SECRET_KEY: ${HANDOFF_SECRET_KEY:?set it in .env}
    HANDOFF_STORAGE_OPTIONS: '{"location": "/uploads"}'
  volumes:
    - data:/data
    - uploads:/uploads
    - cache:/cache
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  web:
    <<: *handoff
    command: web --host 0.0.0.0
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 10m # The first start downloads the encoder.
  quick:
    <<: *handoff
    command: work quick
  slow:
    <<: *handoff
    command: work slow

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: handoff
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, handoff]
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # It holds nothing that is not also in the database.
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  uploads:
  cache:
  postgres:
