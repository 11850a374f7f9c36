# One machine, every service. Copy env.example to .env, fill it in, and run `docker compose up --detach --build`.
# The fault tests read the three commands below from this file, and run them.
name: autoconference

x-app: &app
  image: autoconference:local
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  init: true
  stop_grace_period: 30s
  env_file: .env
  environment:
    AUTOCONFERENCE_URL: https://${DOMAIN:?Set DOMAIN in deploy/.env}
    # Only the proxy can reach the web service, which publishes no port, and it overwrites forwarded headers.
    AUTOCONFERENCE_TRUSTED_PROXIES: "*"
    DATABASE_URL: postgres://autoconference:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}@postgres/autoconference
    REDIS_URL: redis://redis
    EMAIL_URL: ${EMAIL_URL:?Set EMAIL_URL in deploy/.env}
  volumes:
    - data:/data

x-scheduler: &scheduler
  <<: *app
  depends_on:
    web: {condition: service_healthy} # It migrates the database.
    redis: {condition: service_healthy}

services:
  web:
    <<: *app
    command: autoconference serve --host 0.0.0.0 --port 8000 --workers 2
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      # Not /healthz: after a long stop that fails until the worker runs, and the worker waits for this.
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/skill.md')"]
      interval: 10s
      start_period: 10m

  worker:
    <<: *scheduler
    # At least two at once, so that a long matching does not hold up the tick.
    command: celery -A autoconference.celery worker --concurrency 3 --without-gossip --without-mingle --without-heartbeat

  beat:
    <<: *scheduler
    command: celery -A autoconference.celery beat

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: autoconference
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, autoconference]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # It holds only ticks and rate counts, which may be lost.
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  data:
  postgres:
  certificates:
