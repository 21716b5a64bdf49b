apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: vote
  annotations: {cdk8s-ha/quorum: 'true'}
spec:
  replicas: 3
  serviceName: vote
  selector:
    matchLabels: {app: vote}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 1Gi}
  template:
    metadata:
      labels: {app: vote}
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
          matchLabels: {app: vote}
        nodeTaintsPolicy: Honor
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app: vote}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: vote}
spec:
  selector:
    matchLabels: {app: vote}
  minAvailable: 1
