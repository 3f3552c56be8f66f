services:
  a:
    image: bitnami/kafka:${TAG:-3.6}
    env_file: [a.env, {path: b.env, required: false}]
    environment: [KAFKA_CFG_PROCESS_ROLES=controller, 'KAFKA_CREATE_TOPICS=t:1:${N:+2}']
    command: kafka-server-start.sh --override min.insync.replicas=$N
    tmpfs: /kafka
  b:
    extends: {file: base.yml, service: a}
    environment: {KAFKA_CFG_PROCESS_ROLES: broker, SPRING_KAFKA_PRODUCER_ACKS: 1}
