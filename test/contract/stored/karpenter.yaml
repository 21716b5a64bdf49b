apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: batch
spec:
  template:
    metadata:
      labels: { example.org/pool: batch }
    spec:
      taints: [{ key: dedicated, value: batch, effect: NoSchedule }]
      requirements:
        - { key: topology.kubernetes.io/zone, operator: In, values: [a, b] }
        - { key: karpenter.k8s.aws/instance-cpu, operator: In, values: ['4'] }
