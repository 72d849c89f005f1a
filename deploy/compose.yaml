# A hosted deployment on one machine. docs/deployment.md says which secrets to set.
name: experience-memory

x-node: &node
  image: experience-memory
  pull_policy: never
  init: true
  restart: unless-stopped
  shm_size: 512m

x-node-environment: &node-environment
  RAY_AUTH_TOKEN: ${RAY_AUTH_TOKEN:?set it to a long secret}
  NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set it to a long secret}
  QDRANT_API_KEY: ${QDRANT_API_KEY:?set it to a long secret}

x-gateway: &gateway
  <<: *node
  command: [em-gateway, "head:6379", --host, 0.0.0.0]
  environment:
    <<: *node-environment
    EM_CONFIG: /etc/em/config.yaml
    EM_OPERATOR_KEY: ${EM_OPERATOR_KEY:?set it to a long secret}
    EM_VAULT_KEY: ${EM_VAULT_KEY:?set it to a long secret}
    # How long a node goes on without the head.
    RAY_gcs_rpc_server_reconnect_timeout_s: "600"
  volumes:
    - ./hosted.yaml:/etc/em/config.yaml:ro
  stop_grace_period: 30s
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8420/healthz')"]
    interval: 10s
    start_period: 2m
  depends_on:
    head: {condition: service_started}
    neo4j: {condition: service_healthy}
    redis: {condition: service_healthy}
    qdrant: {condition: service_started}

services:
  head:
    <<: *node
    # The gateways run this image too. Two builds of one tag would collide.
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [em, node, --head, --ray-address, "head:6379", --num-cpus=0]
    environment:
      <<: *node-environment
      RAY_REDIS_ADDRESS: ray-redis:6379
    depends_on:
      ray-redis: {condition: service_healthy}

  gateway-1:
    <<: *gateway
    ports:
      - 127.0.0.1:8420:8420

  gateway-2:
    <<: *gateway
    ports:
      - 127.0.0.1:8421:8420

  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/7687"]
      interval: 5s
      start_period: 2m

  redis: &redis
    image: redis:7.4
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction, --save, ""]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  # The head's state. It has a Redis of its own, since the head does not outlive that server.
  ray-redis:
    <<: *redis
    volumes:
      - ray-redis:/data

  qdrant:
    image: qdrant/qdrant:v1.15.5
    restart: unless-stopped
    environment:
      QDRANT__SERVICE__API_KEY: ${QDRANT_API_KEY}
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes:
      - qdrant:/qdrant/storage

volumes:
  neo4j:
  redis:
  ray-redis:
  qdrant:
