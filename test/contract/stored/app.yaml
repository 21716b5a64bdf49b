# Fits only on the pool's nodes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: batch
  annotations:
    ignore.cdk8s-ha/no-budget: Its work is retried.
spec:
  replicas: 2
  selector: { matchLabels: { app: batch } }
  template:
    metadata: { labels: { app: batch } }
    spec:
      nodeSelector: { example.org/pool: batch }
      tolerations: [{ key: dedicated, value: batch }]
      containers: [{ name: app, image: example.org/batch:1, resources: { requests: { cpu: 3 } } }]
---
# Fits only on the one node of the snapshot that has no pod.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 3
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers: [{ name: app, image: example.org/web:1, resources: { requests: { cpu: 1500m } } }]
