# Neo4j and Grove on one machine. docs/deployment.md says what goes in `.env`.
name: grove

x-logging: &logging
  driver: local
  options: {max-size: 20m, max-file: "5"}

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Put one in .env, for example from `openssl rand -hex 24`}
      NEO4J_server_memory_heap_max__size: ${NEO4J_HEAP:-1G}
      NEO4J_server_memory_pagecache_size: ${NEO4J_PAGE_CACHE:-1G}
      NEO4J_dbms_usage__report_enabled: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j-data:/data
      - neo4j-logs:/logs
    healthcheck:
      test: ["CMD-SHELL", 'NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell -u neo4j "RETURN 1"']
      interval: 20s
      timeout: 15s
      start_period: 120s
    stop_grace_period: 2m
    logging: *logging

  grove:
    build:
      context: .
      args:
        LOGS_UID: ${LOGS_UID:-1000}
    restart: unless-stopped
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      GROVE_STORE__URI: bolt://neo4j:7687
      GROVE_STORE__PASSWORD: ${NEO4J_PASSWORD:?Put one in .env, for example from `openssl rand -hex 24`}
      GROVE_WATCH: /logs
      # Cursors are kept per host, and a container's own name changes whenever it is made again.
      GROVE_CAPTURE__HOST: ${GROVE_CAPTURE__HOST:-grove-compose}
      # An empty value counts as unset.
      GROVE_TOKEN: ${GROVE_TOKEN:-}
      GROVE_TIMEZONE: ${GROVE_TIMEZONE:-UTC}
      GROVE_MODEL__NAME: ${GROVE_MODEL__NAME:-}
      GROVE_MODEL__BASE_URL: ${GROVE_MODEL__BASE_URL:-}
      GROVE_MODEL__API_KEY: ${GROVE_MODEL__API_KEY:-}
      GROVE_MODEL__DAILY_TOKENS: ${GROVE_MODEL__DAILY_TOKENS:-}
      GROVE_EMBEDDING__MODEL: ${GROVE_EMBEDDING__MODEL:-}
    ports:
      - 127.0.0.1:${GROVE_PORT:-7341}:7341
    volumes:
      - grove-data:/data
      - type: bind
        source: ${AGENT_LOGS:?Name the folder of logs to watch in .env. An empty folder will do}
        target: /logs
        read_only: true
        bind: {create_host_path: false}
    # The health check is the image's own: /readyz.
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 20s
    logging: *logging

volumes:
  neo4j-data:
  neo4j-logs:
  grove-data:
