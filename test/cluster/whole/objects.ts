// Builders of the objects that only whole clusters have.
export const namespace = (name: string, labels?: Record<string, string>) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name, labels },
});

export const priorityClass = (name: string, value: number, more = {}) => ({
  apiVersion: 'scheduling.k8s.io/v1',
  kind: 'PriorityClass',
  metadata: { name },
  value,
  ...more,
});

/** It always limits pods, since the harness waits on that count. */
export const quota = (limits: object) => ({
  apiVersion: 'v1',
  kind: 'ResourceQuota',
  metadata: { name: 'team' },
  spec: { hard: { pods: 100, ...limits } },
});

export const job = (name: string, pod: object) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name },
  spec: { backoffLimit: 100, template: { spec: { restartPolicy: 'Never', ...pod } } },
});

/** Without `podsAtATime` it scales in at one go. */
export const autoscaler = (
  { apiVersion, kind, metadata: { name } },
  minReplicas,
  maxReplicas,
  podsAtATime?: number,
) => ({
  apiVersion: 'autoscaling/v2',
  kind: 'HorizontalPodAutoscaler',
  metadata: { name },
  spec: {
    scaleTargetRef: { apiVersion, kind, name },
    minReplicas,
    maxReplicas,
    behavior: podsAtATime && { scaleDown: { policies: [{ type: 'Pods', value: podsAtATime, periodSeconds: 15 }] } },
  },
});

/** The part of a pod's spec that uses a claim. */
export const mounting = (claimName: string) => ({ volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] });
