import { collectionUrl } from './api';
import { ControlPlane } from './control-plane';
import { until } from './tools';

/** Pods in a namespace with these labels get a sidecar. */
export const INJECTED = { 'example.org/inject': 'enabled' };

const API_VERSION = 'admissionregistration.k8s.io/v1beta1';
const SIDECAR = `Object.spec.containers{
  name: "proxy",
  image: "example.org/proxy:1",
  resources: Object.spec.containers.resources{requests: {"cpu": "300m", "memory": "64Mi"}}
}`;

const POLICY = {
  apiVersion: API_VERSION,
  kind: 'MutatingAdmissionPolicy',
  metadata: { name: 'sidecar' },
  spec: {
    matchConstraints: {
      namespaceSelector: { matchLabels: INJECTED },
      resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
    },
    reinvocationPolicy: 'Never',
    mutations: [
      {
        patchType: 'ApplyConfiguration',
        applyConfiguration: { expression: `Object{spec: Object.spec{containers: [${SIDECAR}]}}` },
      },
    ],
  },
};
const BINDING = {
  apiVersion: API_VERSION,
  kind: 'MutatingAdmissionPolicyBinding',
  metadata: { name: 'sidecar' },
  spec: { policyName: 'sidecar' },
};
const TRIAL_NAMESPACE = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'injected', labels: INJECTED } };

/** Makes the API server inject a sidecar, as a mesh's webhook would, and waits until it does. */
export async function injectSidecars({ api }: ControlPlane) {
  for (const object of [POLICY, BINDING, TRIAL_NAMESPACE]) await api.must('POST', collectionUrl(object), object);
  const pod = { metadata: { name: 'trial' }, spec: { containers: [{ name: 'app', image: 'example.org/app:1' }] } };
  const injects = async () => {
    const { body } = await api.request('POST', '/api/v1/namespaces/injected/pods?dryRun=All', pod);
    return body.spec?.containers.length === 2;
  };
  await until('sidecars to be injected', injects, { everyMs: 250 });
}
