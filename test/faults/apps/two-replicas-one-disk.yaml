apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: wiki}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: wiki}
spec:
  replicas: 2
  selector:
    matchLabels: {app: wiki}
  template:
    metadata:
      labels: {app: wiki}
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
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {app: wiki}
        nodeTaintsPolicy: Honor
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: wiki}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: wiki}
spec:
  selector:
    matchLabels: {app: wiki}
  maxUnavailable: 1
