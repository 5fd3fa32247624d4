# One gateway and two workers. Set SITEGRAPH_API_KEY, SITEGRAPH_VAULT_KEY and POSTGRES_PASSWORD in .env,
# and the model's settings if you use one. Put a value that has a $ or a # in single quotes.
x-sitegraph: &sitegraph
  build: .
  restart: unless-stopped
  stop_grace_period: 2m
  shm_size: 1gb
  # Docker's own profile forbids the user namespaces that Chromium's sandbox is made of.
  security_opt: ["seccomp=./seccomp.json"]
  environment:
    SITEGRAPH_API_KEY: ${SITEGRAPH_API_KEY:?}
    SITEGRAPH_VAULT_KEY: ${SITEGRAPH_VAULT_KEY:?}
    SITEGRAPH_REDIS: redis://redis
    SITEGRAPH_DATABASE: postgres://sitegraph@postgres/sitegraph
    # Apart from the address, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?}
    # Half of Redis's memory; the rest is the queue's.
    SITEGRAPH_MAX_CACHE_MB: "512"
    SITEGRAPH_MODEL: ${SITEGRAPH_MODEL:-}
    SITEGRAPH_MODEL_URL: ${SITEGRAPH_MODEL_URL:-}
    SITEGRAPH_MODEL_KEY: ${SITEGRAPH_MODEL_KEY:-}
    SITEGRAPH_MODEL_CONTEXT: ${SITEGRAPH_MODEL_CONTEXT:-}
    ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
  volumes:
    - ${SITES:-./my-sites}:/app/sites:ro
  depends_on:
    redis: { condition: service_healthy }
    postgres: { condition: service_healthy }

services:
  gateway:
    <<: *sitegraph
    command: [serve, --workers, "0"]
    ports: ["127.0.0.1:4000:4000"]
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:4000/ready').then((reply) => process.exit(reply.ok ? 0 : 1))"]

  worker:
    <<: *sitegraph
    command: [worker]
    deploy: { replicas: 2 }

  redis:
    image: redis:7
    restart: unless-stopped
    # BullMQ loses runs if Redis evicts its keys.
    command: [redis-server, --maxmemory, 1gb, --maxmemory-policy, noeviction]
    healthcheck: { test: [CMD, redis-cli, ping], interval: 5s }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sitegraph
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck: { test: [CMD, pg_isready, -h, 127.0.0.1, -U, sitegraph], interval: 5s }

volumes:
  postgres:
