apiVersion: apps/v1
kind: Deployment
metadata: {name: report}
spec:
  replicas: 3
  selector:
    matchLabels: {app: report, part: server}
  template:
    metadata:
      labels: {app: report, part: server}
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
          matchLabels: {app: report}
        nodeTaintsPolicy: Honor
        matchLabelKeys: [pod-template-hash]
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app: report}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: report}
spec:
  selector:
    matchLabels: {app: report}
  maxUnavailable: 1
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report-sweep}
spec:
  schedule: '* * * * *'
  jobTemplate:
    spec:
      template:
        metadata:
          labels: {app: report}
        spec:
          restartPolicy: Never
          containers:
          - {name: main, image: 'example.org/main:1'}
