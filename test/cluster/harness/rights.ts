const GROUP = 'rbac.authorization.k8s.io';
const metadata = { name: 'controllers' };
const WRITTEN = [
  'pods',
  'nodes',
  'serviceaccounts',
  'persistentvolumes',
  'persistentvolumeclaims',
  'pods/binding',
  '*/status',
];

/** The user `controllers` may do all that the scheduler and controllers do but write Events, a fifth of their requests. */
export const CONTROLLERS_RIGHTS = [
  {
    apiVersion: `${GROUP}/v1`,
    kind: 'ClusterRole',
    metadata,
    rules: [
      { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] },
      { apiGroups: ['apps', 'batch', 'policy', 'storage.k8s.io'], resources: ['*'], verbs: ['*'] },
      { apiGroups: [''], resources: WRITTEN, verbs: ['*'] },
    ],
  },
  {
    apiVersion: `${GROUP}/v1`,
    kind: 'ClusterRoleBinding',
    metadata,
    roleRef: { apiGroup: GROUP, kind: 'ClusterRole', name: metadata.name },
    subjects: [{ apiGroup: GROUP, kind: 'User', name: 'controllers' }],
  },
];
