- name: work-a
  zones: [a]
  labels: {pool: work, group: a}
  cpu: '4'
  memory: 16Gi
  minNodes: 0
  maxNodes: 3
- name: work-b
  zones: [b]
  labels: {pool: work, group: b}
  cpu: '4'
  memory: 16Gi
  minNodes: 0
  maxNodes: 3
- name: work-c
  zones: [c]
  labels: {pool: work, group: c}
  cpu: '4'
  memory: 16Gi
  minNodes: 0
  maxNodes: 3
