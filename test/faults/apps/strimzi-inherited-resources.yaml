apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata: {name: k}
spec:
  kafka:
    listeners: []
    resources:
      requests: {memory: 64Gi}
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaNodePool
metadata:
  name: b
  labels: {strimzi.io/cluster: k}
spec:
  replicas: 3
  roles: [broker, controller]
  storage: {type: ephemeral}
  template:
    pod:
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {strimzi.io/cluster: k}
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {strimzi.io/cluster: k}
