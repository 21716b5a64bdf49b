apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: p}
spec:
  replicas: 1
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
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: prometheus}
  maxUnavailable: 1
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: p}
spec:
  scaleTargetRef: {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, name: p}
  minReplicas: 3
  maxReplicas: 5
