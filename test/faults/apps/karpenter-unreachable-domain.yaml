apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: front}
spec:
  template:
    metadata:
      labels: {group: front}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: x}
      requirements:
      - key: share
        operator: In
        values: ['1', '2']
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: back}
spec:
  template:
    metadata:
      labels: {group: back}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: x}
      requirements:
      - key: share
        operator: In
        values: ['1', '2', '3']
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: feed}
spec:
  replicas: 8
  selector:
    matchLabels: {app: feed}
  template:
    metadata:
      labels: {app: feed}
    spec:
      containers:
      - name: main
        image: example.org/main:1
        resources:
          requests: {cpu: 1500m}
        readinessProbe:
          tcpSocket: {port: 8080}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: share
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {app: feed}
        nodeTaintsPolicy: Honor
      nodeSelector: {group: front}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: feed}
spec:
  selector:
    matchLabels: {app: feed}
  maxUnavailable: 1
