apiVersion: v1
kind: Node
metadata:
  name: a1
  labels: {kubernetes.io/hostname: a1, kubernetes.io/os: linux, topology.kubernetes.io/zone: a, karpenter.sh/nodepool: main}
spec: {}
status:
  capacity: {cpu: '4', memory: 16Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
  nodeInfo: {kubeletVersion: v1.34.0}
---
apiVersion: v1
kind: Node
metadata:
  name: b1
  labels: {kubernetes.io/hostname: b1, kubernetes.io/os: linux, topology.kubernetes.io/zone: b, karpenter.sh/nodepool: main}
spec: {}
status:
  capacity: {cpu: '4', memory: 16Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
  nodeInfo: {kubeletVersion: v1.34.0}
---
apiVersion: v1
kind: Node
metadata:
  name: c1
  labels: {kubernetes.io/hostname: c1, kubernetes.io/os: linux, topology.kubernetes.io/zone: c, karpenter.sh/nodepool: main}
spec: {}
status:
  capacity: {cpu: '4', memory: 16Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
  nodeInfo: {kubeletVersion: v1.34.0}
