apiVersion: v1
kind: Node
metadata:
  name: n0
  labels: {rack: r1, kubernetes.io/hostname: n0, kubernetes.io/os: linux}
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
  labels: {rack: r1, kubernetes.io/hostname: n1, kubernetes.io/os: linux}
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
  labels: {rack: r1, kubernetes.io/hostname: n2, kubernetes.io/os: linux}
spec:
  taints: []
status:
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1}
---
apiVersion: v1
kind: Node
metadata:
  name: n3
  labels: {rack: r2, kubernetes.io/hostname: n3, kubernetes.io/os: linux}
spec:
  taints: []
status:
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1}
---
apiVersion: v1
kind: Node
metadata:
  name: n4
  labels: {rack: r2, kubernetes.io/hostname: n4, kubernetes.io/os: linux}
spec:
  taints: []
status:
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1}
