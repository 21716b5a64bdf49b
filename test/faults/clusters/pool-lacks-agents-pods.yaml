apiVersion: v1
kind: Pod
metadata:
  name: agent-0
  namespace: kube-system
  labels: {app: agent}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}
spec:
  nodeName: n0
  containers:
  - name: a
    resources:
      requests: {cpu: '1'}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  name: agent-1
  namespace: kube-system
  labels: {app: agent}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}
spec:
  nodeName: n1
  containers:
  - name: a
    resources:
      requests: {cpu: '1'}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  name: agent-2
  namespace: kube-system
  labels: {app: agent}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}
spec:
  nodeName: n2
  containers:
  - name: a
    resources:
      requests: {cpu: '1'}
status: {phase: Running}
