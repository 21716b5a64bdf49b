- name: main
  zones: [a, b, c]
  labels: {karpenter.sh/nodepool: main}
  cpu: '4'
  memory: 16Gi
  maxNodes: 12
