# A cluster on one host, without TLS: docker compose -f ops/deploy/compose.yaml up --build
# Then: convoy cc --cluster 127.0.0.1:9092 ...
name: convoy

x-service: &service
  image: convoy
  restart: unless-stopped
  depends_on:
    init:
      condition: service_completed_successfully
    zookeeper:
      condition: service_started

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LISTENERS: HOST://:9092,INSIDE://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INSIDE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_MIN_ISR: 1
      KAFKA_GROUP_SHARE_MIN_HEARTBEAT_INTERVAL_MS: 1000
      KAFKA_GROUP_SHARE_HEARTBEAT_INTERVAL_MS: 1000

  zookeeper:
    image: zookeeper:3.9
    restart: unless-stopped
    environment:
      ZOO_ADMINSERVER_ENABLED: "false"

  init:
    image: convoy
    build:
      context: ../..
      dockerfile: ops/deploy/Dockerfile
    restart: on-failure
    depends_on: [kafka]
    command: [cluster, init, --cluster, "kafka:19092"]

  coordinator:
    <<: *service
    command: [coordinator, --cluster, "kafka:19092", --zookeeper, "zookeeper:2181"]
    deploy:
      replicas: 2

  worker:
    <<: *service
    command: [worker, --cluster, "kafka:19092", --zookeeper, "zookeeper:2181", --slots, "2"]
    stop_grace_period: 10m
    deploy:
      replicas: 2

volumes:
  kafka:
