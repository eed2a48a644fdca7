# See docs/deployment.md. tests/stack/test_compose.py runs the commands and health checks below.

x-labeljury: &labeljury
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  volumes:
    - data:/data
  environment:
    # The driver reads the password from PGPASSWORD, so it needs no percent-encoding.
    LABELJURY_DATABASE_URL: postgresql://labeljury@postgres:5432/labeljury
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Put a long random password in .env as POSTGRES_PASSWORD=...}
    LABELJURY_REDIS_URL: redis://redis:6379/0
    LABELJURY_PUBLIC_URL: ${LABELJURY_PUBLIC_URL:-http://127.0.0.1:8000}
    LABELJURY_SECRET_KEY: ${LABELJURY_SECRET_KEY:-}
    LABELJURY_TRUSTED_PROXIES: ${LABELJURY_TRUSTED_PROXIES:-}
    LABELJURY_EMAIL_URL: ${LABELJURY_EMAIL_URL:-}
    LABELJURY_EMAIL_FROM: ${LABELJURY_EMAIL_FROM:-}
    LABELJURY_MODEL_URL: ${LABELJURY_MODEL_URL:-}
    LABELJURY_MODEL_KEY: ${LABELJURY_MODEL_KEY:-}
    LABELJURY_MODEL_REQUESTS: ${LABELJURY_MODEL_REQUESTS:-}
    LABELJURY_MODEL_TIMEOUT: ${LABELJURY_MODEL_TIMEOUT:-}
    LABELJURY_MAX_TABLE_MB: ${LABELJURY_MAX_TABLE_MB:-}
    LABELJURY_MAX_JSON_DEPTH: ${LABELJURY_MAX_JSON_DEPTH:-}
    LABELJURY_MAX_AUDIO_MB: ${LABELJURY_MAX_AUDIO_MB:-}
    LABELJURY_MAX_SPEECH_CHARACTERS: ${LABELJURY_MAX_SPEECH_CHARACTERS:-}
    LABELJURY_MAX_CLAIM_CHARACTERS: ${LABELJURY_MAX_CLAIM_CHARACTERS:-}
    LABELJURY_MAX_CONTEXT_CHARACTERS: ${LABELJURY_MAX_CONTEXT_CHARACTERS:-}
    LABELJURY_MAX_NOTE_CHARACTERS: ${LABELJURY_MAX_NOTE_CHARACTERS:-}
    LABELJURY_MAX_LIST_CLAIMS: ${LABELJURY_MAX_LIST_CLAIMS:-}
    LABELJURY_MAX_KEPT_COLUMNS: ${LABELJURY_MAX_KEPT_COLUMNS:-}
    LABELJURY_MAX_LABELS: ${LABELJURY_MAX_LABELS:-}
    LABELJURY_MAX_LABEL_CELLS: ${LABELJURY_MAX_LABEL_CELLS:-}
    LABELJURY_MAX_CONFUSION_CELLS: ${LABELJURY_MAX_CONFUSION_CELLS:-}
    LABELJURY_MAX_COMPARISONS: ${LABELJURY_MAX_COMPARISONS:-}
    LABELJURY_MAX_UPLOAD_MB: ${LABELJURY_MAX_UPLOAD_MB:-}
    LABELJURY_MAX_REQUEST_MB: ${LABELJURY_MAX_REQUEST_MB:-}
    LABELJURY_MAX_SENTENCE_QUESTIONS: ${LABELJURY_MAX_SENTENCE_QUESTIONS:-}
    LABELJURY_MAX_ATTEMPTS: ${LABELJURY_MAX_ATTEMPTS:-}
    LABELJURY_ADDRESS_DAYS: ${LABELJURY_ADDRESS_DAYS:-}

x-after-migrate-and-redis: &after-migrate-and-redis
  migrate:
    condition: service_completed_successfully
  redis:
    condition: service_healthy

x-check-times: &check-times
  interval: 10s
  timeout: 15s
  retries: 3
  start_period: 60s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: labeljury
      POSTGRES_DB: labeljury
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      <<: *check-times
      # Over TCP: while the image sets a new database up, a temporary server answers on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, labeljury]

  redis:
    image: redis:7
    restart: unless-stopped
    # It only carries messages, which the next sweep sends again, so it saves nothing.
    command: [redis-server, --port, "6379", --save, ""]
    healthcheck:
      <<: *check-times
      test: [CMD, redis-cli, -p, "6379", ping]

  migrate:
    <<: *labeljury
    command: [labeljury, migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *labeljury
    command: [labeljury, serve, --host, 0.0.0.0, --port, "8000", --workers, "2"]
    ports:
      - 127.0.0.1:8000:8000
    # Not on Redis: annotators can work without it.
    depends_on:
      migrate:
        condition: service_completed_successfully
    healthcheck:
      <<: *check-times
      test:
        - CMD
        - python
        - -c
        - |
          from http.client import HTTPConnection
          web = HTTPConnection("127.0.0.1:8000")
          web.request("GET", "/healthz")
          raise SystemExit(web.getresponse().status != 200)

  worker:
    <<: *labeljury
    command: [labeljury, worker, --no-beat]
    depends_on: *after-migrate-and-redis
    healthcheck:
      <<: *check-times
      interval: 30s
      test: celery --app labeljury.celery inspect ping --timeout 5 --destination "celery@$$(uname -n)"

  beat:
    <<: *labeljury
    command: [labeljury, beat, --heartbeat, /tmp/heartbeat]
    depends_on: *after-migrate-and-redis
    healthcheck:
      <<: *check-times
      test: find /tmp/heartbeat -mmin -1 | grep -q .

volumes:
  database:
  data:
