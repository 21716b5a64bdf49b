nameOverride: ''
fullnameOverride: ''
replicaCount: 3
image: example.org/controller:1.0

# These reach the Deployment only. The hook Job and the agent offer no such values.
nodeSelector: {}
tolerations: []
affinity: {}
topologySpreadConstraints: []
priorityClassName: ''
