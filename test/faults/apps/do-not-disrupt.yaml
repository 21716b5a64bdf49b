apiVersion: apps/v1
kind: Deployment
metadata: {name: portal}
spec:
  replicas: 3
  selector:
    matchLabels: {app: portal}
  template:
    metadata:
      labels: {app: portal}
      annotations: {karpenter.sh/do-not-disrupt: 'true'}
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
