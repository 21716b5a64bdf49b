import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { dump } from 'js-yaml';

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'cdk8s-ha-check-'));
afterAll(() => fs.rmSync(root, { recursive: true, force: true }));

export const yaml = (...documents) =>
  documents.map((document) => dump(document, { noArrayIndent: true, noRefs: true })).join('---\n');

/** A new folder with these files. What is neither text nor bytes is written as YAML. */
export function scratch(files: Record<string, any> = {}) {
  const folder = fs.mkdtempSync(path.join(root, 'd'));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(
      path.join(folder, name),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : yaml(content),
    );
  }
  return folder;
}

export const file = (content, name = 'f.yaml') => path.join(scratch({ [name]: content }), name);
export const list = (items) => ({ apiVersion: 'v1', items, kind: 'List' });

export function deployment(name = 'web', spec = {}, pod = {}, metadata = {}) {
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, ...metadata },
    spec: {
      replicas: 2,
      selector: { matchLabels: { app: name } },
      template: {
        metadata: { labels: { app: name } },
        spec: { containers: [{ name: 'app', image: 'example.org/app:1' }], ...pod },
      },
      ...spec,
    },
  };
}

export function budget(name, spec) {
  return {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name },
    spec: { selector: { matchLabels: { app: name } }, ...spec },
  };
}

export function node(name, zone = name[0]) {
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { 'kubernetes.io/hostname': name, 'topology.kubernetes.io/zone': zone } },
    spec: {},
    status: {
      allocatable: { cpu: '4', memory: '16Gi', pods: '110' },
      conditions: [{ type: 'Ready', status: 'True' }],
      nodeInfo: { kubeletVersion: 'v1.31.9' },
    },
  };
}

export const SECRET = 'hunter2';

/** A pod with a secret wherever real ones have them. */
export function dumpedPod(name, nodeName, cpu = '100m') {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      annotations: { token: SECRET },
      labels: { app: 'old' },
      managedFields: [{ manager: SECRET }],
      name,
      namespace: 'other',
    },
    spec: {
      containers: [
        {
          args: [SECRET],
          env: [{ name: 'PASSWORD', value: SECRET }],
          image: SECRET,
          name: 'app',
          ports: [{ containerPort: 80 }, { containerPort: 53, hostPort: 53 }],
          readinessProbe: { exec: { command: [SECRET] } },
          resources: { requests: { cpu } },
        },
      ],
      nodeName,
      volumes: [{ name: 'v', csi: { volumeAttributes: { key: SECRET } } }],
    },
    status: { message: SECRET, phase: 'Running' },
  };
}

export function messageOf(action) {
  try {
    action();
  } catch (error: any) {
    return error.message;
  }
  throw new Error('Nothing was thrown.');
}

/** A Deployment's pods, one on each of some nodes. */
export function runningPods(
  { metadata: { name, namespace = 'default' }, spec: { template } }: any,
  nodeNames: string[],
) {
  return nodeNames.map((nodeName, index) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: `${name}-7d9f8-${index}`,
      namespace,
      labels: { ...template.metadata.labels, 'pod-template-hash': '7d9f8' },
      ownerReferences: [{ apiVersion: 'apps/v1', kind: 'ReplicaSet', name: `${name}-7d9f8`, controller: true }],
    },
    spec: { ...template.spec, nodeName },
    status: { phase: 'Running' },
  }));
}
