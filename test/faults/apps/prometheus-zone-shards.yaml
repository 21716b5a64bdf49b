apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: p}
spec:
  replicas: 2
  topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {app.kubernetes.io/name: prometheus}
    additionalLabelSelectors: OnShard
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {app.kubernetes.io/name: prometheus}
    additionalLabelSelectors: OnShard
  shards: 2
  shardingStrategy:
    mode: Topology
    topology:
      values: [a, nowhere]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: prometheus}
  maxUnavailable: 1
