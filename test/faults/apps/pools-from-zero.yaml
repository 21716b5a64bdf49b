apiVersion: apps/v1
kind: StatefulSet
metadata: {name: queue}
spec:
  replicas: 3
  serviceName: queue
  selector:
    matchLabels: {app: queue}
  template:
    metadata:
      labels: {app: queue}
    spec:
      containers:
      - name: main
        image: example.org/main:1
        resources:
          requests: {cpu: 100m}
        readinessProbe:
          tcpSocket: {port: 8080}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {app: queue}
        nodeTaintsPolicy: Honor
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app: queue}
      nodeSelector: {pool: work}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: queue}
spec:
  selector:
    matchLabels: {app: queue}
  maxUnavailable: 1
