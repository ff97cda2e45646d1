# From the project's folder: docker compose -f deploy/compose.yaml up --build
name: separability-oracle

services:
  oracle:
    image: separability-oracle
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      ORACLE_WORKERS: ${ORACLE_WORKERS:-2}
      ORACLE_METRICS_PORT: 9090
      ORACLE_ALLOW_ANONYMOUS: "true" # only because the ports below are published on loopback
    ports: # before opening them wider, replace the line above with TLS and a token
      - 127.0.0.1:50051:50051
      - 127.0.0.1:9090:9090
    healthcheck:
      test:
        - CMD
        - python3
        - -c
        - |
          import grpc
          from grpc_health.v1 import health_pb2 as pb, health_pb2_grpc as rpc
          reply = rpc.HealthStub(grpc.insecure_channel("127.0.0.1:50051")).Check(pb.HealthCheckRequest(), timeout=3)
          raise SystemExit(reply.status != reply.SERVING)
      interval: 15s
      timeout: 5s
      start_period: 30s
    mem_limit: 4g
    init: true
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    stop_grace_period: 30s # the server's own grace is 25 s
    restart: unless-stopped
