# Written by cdk8s-ha snapshot. It holds only names, labels and scheduling fields.
apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      kubernetes.io/hostname: a1
      kubernetes.io/os: linux
      node.kubernetes.io/environment: staging
      topology.kubernetes.io/zone: a
    name: a1
  spec: {}
  status:
    allocatable:
      cpu: 1930m
      memory: 7Gi
      pods: '110'
    conditions:
      - status: 'True'
        type: Ready
    nodeInfo:
      kubeletVersion: v1.34.3
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      kubernetes.io/hostname: b1
      kubernetes.io/os: linux
      node.kubernetes.io/environment: staging
      topology.kubernetes.io/zone: b
    name: b1
  spec: {}
  status:
    allocatable:
      cpu: 1930m
      memory: 7Gi
      pods: '110'
    conditions:
      - status: 'True'
        type: Ready
    nodeInfo:
      kubeletVersion: v1.34.3
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      kubernetes.io/hostname: c1
      kubernetes.io/os: linux
      node.kubernetes.io/environment: staging
      topology.kubernetes.io/zone: c
    name: c1
  spec: {}
  status:
    allocatable:
      cpu: 1930m
      memory: 7Gi
      pods: '110'
    conditions:
      - status: 'True'
        type: Ready
    nodeInfo:
      kubeletVersion: v1.34.3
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
    nodeName: a1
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
    nodeName: b1
  status:
    phase: Running
kind: List
