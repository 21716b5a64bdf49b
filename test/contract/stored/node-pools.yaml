- name: batch
  zones: [a, b]
  labels: { example.org/pool: batch }
  taints: [{ key: dedicated, value: batch, effect: NoSchedule }]
  cpu: 4
  memory: 16Gi
  minNodes: 1
  maxNodes: 3
