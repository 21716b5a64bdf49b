apiVersion: apps/v1
kind: Deployment
metadata: {name: lookup}
spec:
  replicas: 3
  selector:
    matchLabels: {app: lookup}
  template:
    metadata:
      labels: {app: lookup}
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
          matchLabels: {app: lookup}
        nodeTaintsPolicy: Honor
        matchLabelKeys: [pod-template-hash]
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app: lookup}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: lookup}
spec:
  selector:
    matchLabels: {app: lookup}
  maxUnavailable: 1
---
apiVersion: v1
kind: Service
metadata: {name: lookup}
spec:
  selector: {app: lookup, tier: web}
  ports:
  - {port: 443, targetPort: 8080}
