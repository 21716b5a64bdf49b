---
# Source: controller/templates/agent.yaml
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: edge-controller-agent
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: controller-agent
  template:
    metadata:
      labels:
        app.kubernetes.io/name: controller-agent
    spec:
      containers:
        - name: agent
          image: example.org/controller:1.0
          args: [agent]

---
# Source: controller/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: edge-controller
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: controller
      app.kubernetes.io/instance: edge
  template:
    metadata:
      annotations:
      labels:
        app.kubernetes.io/name: controller
        app.kubernetes.io/instance: edge
    spec:
      containers:
        - name: controller
          image: example.org/controller:1.0
          resources:
            requests:
              cpu: 100m
      priorityClassName: ""
      nodeSelector:
        {}
      tolerations:
        []
      affinity:
        {}
      topologySpreadConstraints:
        []
---
# Source: controller/templates/migrate.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: edge-controller-migrate
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
spec:
  backoffLimit: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: controller
        app.kubernetes.io/instance: edge
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: example.org/controller:1.0
          args: [migrate]

