# Written by cdk8s-ha snapshot. It holds only names, labels and scheduling fields.
apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      kubernetes.io/hostname: node-a1
      kubernetes.io/os: linux
      topology.kubernetes.io/zone: zone-a
    name: node-a1
  spec: {}
  status:
    allocatable:
      cpu: 3920m
      memory: 15Gi
      pods: '110'
    conditions:
      - status: 'True'
        type: Ready
    nodeInfo:
      kubeletVersion: v1.31.9
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      kubernetes.io/hostname: node-a2
      kubernetes.io/os: linux
      topology.kubernetes.io/zone: zone-a
    name: node-a2
  spec: {}
  status:
    allocatable:
      cpu: 3920m
      memory: 15Gi
      pods: '110'
    conditions:
      - status: 'True'
        type: Ready
    nodeInfo:
      kubeletVersion: v1.31.9
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      kubernetes.io/hostname: node-b1
      kubernetes.io/os: linux
      topology.kubernetes.io/zone: zone-b
    name: node-b1
  spec: {}
  status:
    allocatable:
      cpu: 3920m
      memory: 15Gi
      pods: '110'
    conditions:
      - status: 'True'
        type: Ready
    nodeInfo:
      kubeletVersion: v1.31.9
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      kubernetes.io/hostname: node-b2
      kubernetes.io/os: linux
      topology.kubernetes.io/zone: zone-b
    name: node-b2
  spec: {}
  status:
    allocatable:
      cpu: 3920m
      memory: 15Gi
      pods: '110'
    conditions:
      - status: 'True'
        type: Ready
    nodeInfo:
      kubeletVersion: v1.31.9
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      kubernetes.io/hostname: node-c1
      kubernetes.io/os: linux
      topology.kubernetes.io/zone: zone-c
    name: node-c1
  spec: {}
  status:
    allocatable:
      cpu: 3920m
      memory: 15Gi
      pods: '110'
    conditions:
      - status: 'True'
        type: Ready
    nodeInfo:
      kubeletVersion: v1.31.9
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      kubernetes.io/hostname: node-c2
      kubernetes.io/os: linux
      topology.kubernetes.io/zone: zone-c
    name: node-c2
  spec: {}
  status:
    allocatable:
      cpu: 3920m
      memory: 15Gi
      pods: '110'
    conditions:
      - status: 'True'
        type: Ready
    nodeInfo:
      kubeletVersion: v1.31.9
- apiVersion: v1
  kind: Pod
  metadata:
    labels:
      app.kubernetes.io/name: ingress
    name: ingress-6c8f9d-k2x7p
    namespace: ingress
    ownerReferences:
      - apiVersion: apps/v1
        controller: true
        kind: ReplicaSet
        name: ingress-6c8f9d
  spec:
    containers:
      - name: proxy
        resources:
          requests:
            cpu: 500m
            memory: 512Mi
    nodeName: node-a1
  status:
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    labels:
      app.kubernetes.io/name: ingress
    name: ingress-6c8f9d-w9r4t
    namespace: ingress
    ownerReferences:
      - apiVersion: apps/v1
        controller: true
        kind: ReplicaSet
        name: ingress-6c8f9d
  spec:
    containers:
      - name: proxy
        resources:
          requests:
            cpu: 500m
            memory: 512Mi
    nodeName: node-b1
  status:
    phase: Running
kind: List
