- name: p
  zones: [a, b, c]
  cpu: '4'
  memory: 16Gi
  maxNodes: 10
