apiVersion: apps/v1
kind: Deployment
metadata: {name: portal}
spec:
  replicas: 2
  selector:
    matchLabels: {app: portal}
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 2}
  template:
    metadata:
      labels: {app: portal}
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
          matchLabels: {app: portal}
        nodeTaintsPolicy: Honor
        matchLabelKeys: [pod-template-hash]
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app: portal}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: portal}
spec:
  selector:
    matchLabels: {app: portal}
  maxUnavailable: 1
---
apiVersion: v1
kind: Service
metadata: {name: portal}
spec:
  selector: {app: portal}
  ports:
  - {port: 443, targetPort: 8080}
