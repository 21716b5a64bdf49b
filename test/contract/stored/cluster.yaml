# Written by cdk8s-ha snapshot. It holds only names, labels and scheduling fields.
apiVersion: v1
items:
- apiVersion: cdk8s-ha/v1
  kind: Unlisted
  metadata:
    name: runtimeclasses.node.k8s.io
- apiVersion: v1
  kind: Namespace
  metadata:
    name: shop
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      kubernetes.io/hostname: a1
      topology.kubernetes.io/zone: a
    name: a1
  spec: {}
  status:
    allocatable:
      cpu: '4'
      memory: 16Gi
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
      kubernetes.io/hostname: b1
      topology.kubernetes.io/zone: b
    name: b1
  spec: {}
  status:
    allocatable:
      cpu: '4'
      memory: 16Gi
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
      app: old
    name: bare
    namespace: other
  spec:
    containers:
      - name: app
        ports:
          - containerPort: 53
            hostPort: 53
        readinessProbe: {}
        resources:
          requests:
            cpu: 100m
    nodeName: b1
  status:
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    labels:
      app: web
      pod-template-hash: 7d9f8
    name: web-7d9f8-0
    namespace: shop
    ownerReferences:
      - apiVersion: apps/v1
        controller: true
        kind: ReplicaSet
        name: web-7d9f8
  spec:
    containers:
      - name: app
        readinessProbe: {}
        resources:
          requests:
            cpu: 500m
            memory: 1Gi
    nodeName: a1
    topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app: web
        maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
  status:
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    labels:
      app: web
      pod-template-hash: 7d9f8
    name: web-7d9f8-1
    namespace: shop
    ownerReferences:
      - apiVersion: apps/v1
        controller: true
        kind: ReplicaSet
        name: web-7d9f8
  spec:
    containers:
      - name: app
        readinessProbe: {}
        resources:
          requests:
            cpu: 500m
            memory: 1Gi
    nodeName: b1
    topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app: web
        maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
  status:
    phase: Running
- apiVersion: monitoring.coreos.com/v1
  kind: Alertmanager
  metadata:
    labels: {}
    name: main
    namespace: shop
  spec:
    replicas: 1
    thanos: {}
- apiVersion: postgresql.cnpg.io/v1
  kind: Cluster
  metadata:
    labels: {}
    name: db
    namespace: shop
  spec:
    instances: 1
    storage:
      size: 1Gi
- apiVersion: batch/v1
  kind: CronJob
  metadata:
    labels: {}
    name: often
    namespace: shop
  spec:
    jobTemplate:
      spec:
        template:
          metadata:
            labels:
              app: often
          spec:
            containers:
              - name: app
                readinessProbe: {}
                resources:
                  requests:
                    cpu: 500m
                    memory: 1Gi
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    labels: {}
    name: agent
    namespace: shop
  spec:
    selector:
      matchLabels:
        app: agent
    template:
      metadata:
        labels:
          app: agent
      spec:
        containers:
          - name: app
            readinessProbe: {}
            resources:
              requests:
                cpu: 500m
                memory: 1Gi
        priorityClassName: high
        volumes:
          - hostPath: {}
            name: v
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    namespace: shop
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: web
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
          - name: app
            readinessProbe: {}
            resources:
              requests:
                cpu: 500m
                memory: 1Gi
        topologySpreadConstraints:
          - labelSelector:
              matchLabels:
                app: web
            maxSkew: 1
            topologyKey: topology.kubernetes.io/zone
            whenUnsatisfiable: DoNotSchedule
- apiVersion: karpenter.k8s.aws/v1
  kind: EC2NodeClass
  metadata:
    name: default
  spec:
    kubelet:
      maxPods: 50
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    labels: {}
    name: web
    namespace: shop
  spec:
    maxReplicas: 4
    metrics:
      - type: External
    minReplicas: 2
    scaleTargetRef:
      kind: Deployment
      name: web
- apiVersion: batch/v1
  kind: Job
  metadata:
    labels: {}
    name: once
    namespace: shop
  spec:
    template:
      metadata:
        labels:
          app: once
      spec:
        containers:
          - name: app
            readinessProbe: {}
            resources:
              requests:
                cpu: 500m
                memory: 1Gi
- apiVersion: kafka.strimzi.io/v1
  kind: Kafka
  metadata:
    labels: {}
    name: bus
    namespace: shop
  spec:
    kafka: {}
- apiVersion: kafka.strimzi.io/v1
  kind: KafkaNodePool
  metadata:
    labels:
      strimzi.io/cluster: bus
    name: all
    namespace: shop
  spec:
    replicas: 1
    roles:
      - broker
- apiVersion: v1
  kind: LimitRange
  metadata:
    labels: {}
    name: defaults
    namespace: shop
  spec:
    limits:
      - defaultRequest:
          cpu: 10m
        type: Container
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata:
    name: gate
  webhooks:
    - clientConfig:
        service:
          name: web
          namespace: shop
      failurePolicy: Ignore
      name: gate.example.org
      rules:
        - apiGroups:
            - ''
          operations:
            - CREATE
          resources:
            - pods
- apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata:
    name: general
  spec:
    limits:
      cpu: 16
    template:
      metadata:
        labels:
          team: shop
      spec:
        nodeClassRef:
          group: karpenter.k8s.aws
          kind: EC2NodeClass
          name: default
        requirements:
          - key: topology.kubernetes.io/zone
            operator: In
            values:
              - a
              - b
          - key: karpenter.k8s.aws/instance-cpu
            operator: Gt
            values:
              - '2'
        taints:
          - effect: PreferNoSchedule
            key: slow
    weight: 10
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    name: pv
  spec:
    accessModes:
      - ReadWriteOnce
    csi:
      driver: disk.example.org
    nodeAffinity:
      required:
        nodeSelectorTerms:
          - matchExpressions:
              - key: topology.kubernetes.io/zone
                operator: In
                values:
                  - a
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    labels: {}
    name: data-store-0
    namespace: shop
  spec:
    accessModes:
      - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    storageClassName: disk
    volumeName: pv
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    labels: {}
    name: web
    namespace: shop
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app: web
- apiVersion: postgresql.cnpg.io/v1
  kind: Pooler
  metadata:
    labels: {}
    name: db
    namespace: shop
  spec:
    cluster:
      name: db
    instances: 1
- apiVersion: scheduling.k8s.io/v1
  kind: PriorityClass
  metadata:
    name: high
  value: 1000
- apiVersion: monitoring.coreos.com/v1
  kind: Prometheus
  metadata:
    labels: {}
    name: main
    namespace: shop
  spec:
    replicas: 1
    thanos: {}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    labels: {}
    name: old
    namespace: shop
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: old
    template:
      metadata:
        labels:
          app: old
      spec:
        containers:
          - name: app
            readinessProbe: {}
            resources:
              requests:
                cpu: 500m
                memory: 1Gi
- apiVersion: v1
  kind: ResourceQuota
  metadata:
    labels: {}
    name: shop
    namespace: shop
  spec:
    hard:
      pods: '50'
- apiVersion: argoproj.io/v1alpha1
  kind: Rollout
  metadata:
    labels: {}
    name: canary
    namespace: shop
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: canary
    strategy:
      canary:
        steps:
          - setWeight: 50
          - {}
    template:
      metadata:
        labels:
          app: canary
      spec:
        containers:
          - name: app
            readinessProbe: {}
            resources:
              requests:
                cpu: 500m
                memory: 1Gi
- apiVersion: keda.sh/v1alpha1
  kind: ScaledJob
  metadata:
    labels: {}
    name: work
    namespace: shop
  spec:
    jobTargetRef:
      template:
        metadata:
          labels:
            app: work
        spec:
          containers:
            - name: app
              readinessProbe: {}
              resources:
                requests:
                  cpu: 500m
                  memory: 1Gi
- apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata:
    labels: {}
    name: store
    namespace: shop
  spec:
    maxReplicaCount: 2
    minReplicaCount: 1
    scaleTargetRef:
      kind: StatefulSet
      name: store
    triggers:
      - metadata: {}
        type: rabbitmq
- apiVersion: v1
  kind: Service
  metadata:
    labels: {}
    name: web
    namespace: shop
  spec:
    ports:
      - name: http
    selector:
      app: web
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    labels: {}
    name: store
    namespace: shop
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: store
    template:
      metadata:
        labels:
          app: store
      spec:
        containers:
          - name: app
            readinessProbe: {}
            resources:
              requests:
                cpu: 500m
                memory: 1Gi
    volumeClaimTemplates:
      - metadata:
          name: data
        spec:
          accessModes:
            - ReadWriteOnce
          resources:
            requests:
              storage: 1Gi
          storageClassName: disk
  status: {}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata:
    name: disk
  provisioner: disk.example.org
  volumeBindingMode: WaitForFirstConsumer
- apiVersion: monitoring.coreos.com/v1
  kind: ThanosRuler
  metadata:
    labels: {}
    name: main
    namespace: shop
  spec:
    replicas: 1
    thanos: {}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata:
    name: gate
  webhooks:
    - clientConfig:
        service:
          name: web
          namespace: shop
      failurePolicy: Ignore
      name: gate.example.org
      rules:
        - apiGroups:
            - ''
          operations:
            - CREATE
          resources:
            - pods
kind: List
