apiVersion: v1
kind: Node
metadata:
  name: a0
  labels: {kubernetes.io/hostname: a0, kubernetes.io/os: linux, topology.kubernetes.io/zone: a, pool: system}
spec: {}
status:
  capacity: {cpu: '4', memory: 16Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
  nodeInfo: {kubeletVersion: v1.34.0}
