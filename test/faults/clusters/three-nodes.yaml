apiVersion: v1
kind: Node
metadata:
  name: n0
  labels: {topology.kubernetes.io/zone: a, kubernetes.io/hostname: n0, kubernetes.io/os: linux}
spec:
  taints: []
status:
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1}
---
apiVersion: v1
kind: Node
metadata:
  name: n1
  labels: {topology.kubernetes.io/zone: b, kubernetes.io/hostname: n1, kubernetes.io/os: linux}
spec:
  taints: []
status:
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1}
---
apiVersion: v1
kind: Node
metadata:
  name: n2
  labels: {topology.kubernetes.io/zone: c, kubernetes.io/hostname: n2, kubernetes.io/os: linux}
spec:
  taints: []
status:
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1}
