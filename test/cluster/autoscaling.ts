// The real autoscaler controller, fed by a stand-in for metrics-server.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as https from 'node:https';
import type { AddressInfo } from 'node:net';
import * as path from 'node:path';
import { ControlPlane, tool, until } from '.';

const GROUP = 'metrics.k8s.io';
const API_VERSION = `${GROUP}/v1beta1`;
const DISCOVERY = {
  apiVersion: 'v1',
  kind: 'APIResourceList',
  groupVersion: API_VERSION,
  resources: [{ name: 'pods', singularName: '', namespaced: true, kind: 'PodMetrics', verbs: ['get', 'list'] }],
};

/** The pods of a namespace share its load evenly. */
function podMetrics(plane: ControlPlane, namespace: string, millicores: number) {
  const pods = plane.mirror.list('Pod', [namespace]).filter(({ metadata }) => !metadata.deletionTimestamp);
  const usage = { cpu: `${Math.ceil(millicores / pods.length)}m` };
  const items = pods.map(({ metadata: { name, labels }, spec }) => ({
    metadata: { name, namespace, labels },
    timestamp: new Date().toISOString(),
    window: '1s',
    containers: spec.containers.map((container) => ({ name: container.name, usage })),
  }));
  return { apiVersion: API_VERSION, kind: 'PodMetricsList', metadata: {}, items };
}

async function serveMetrics(plane: ControlPlane, load: ReadonlyMap<string, number>) {
  const read = (file: string) => fs.readFileSync(path.join(plane.dir, 'certs', file));
  const server = https.createServer(
    { cert: read('apiserver.crt'), key: read('apiserver.key') },
    ({ url }, response) => {
      const [route] = url.split('?');
      const namespace = /\/namespaces\/([^/]+)\/pods$/.exec(route)?.[1];
      if (namespace === undefined && route !== `/apis/${API_VERSION}`) return response.writeHead(404).end();
      const body = namespace === undefined ? DISCOVERY : podMetrics(plane, namespace, load.get(namespace) ?? 0);
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    },
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

/** Registers the stand-in as an aggregated API, as metrics-server does. */
async function register({ api }: ControlPlane, port: number) {
  await api.must('POST', '/api/v1/namespaces/kube-system/services', {
    metadata: { name: 'metrics' },
    spec: { type: 'ExternalName', externalName: '127.0.0.1' },
  });
  await api.must('POST', '/apis/apiregistration.k8s.io/v1/apiservices', {
    metadata: { name: `v1beta1.${GROUP}` },
    spec: {
      group: GROUP,
      version: 'v1beta1',
      service: { namespace: 'kube-system', name: 'metrics', port },
      insecureSkipTLSVerify: true,
      groupPriorityMinimum: 100,
      versionPriority: 100,
    },
  });
  await until('the metrics API', async () => (await api.request('GET', `/apis/${API_VERSION}`)).code === 200, {
    everyMs: 200,
  });
}

/** Starts the controller, with its default period of 15 seconds. `load` is the millicores that each namespace uses. */
export async function startAutoscaling(plane: ControlPlane) {
  const load = new Map<string, number>();
  const server = await serveMetrics(plane, load);
  await register(plane, (server.address() as AddressInfo).port);
  const flags = [
    `--kubeconfig=${plane.kubeconfig}`,
    '--controllers=horizontalpodautoscaling',
    '--leader-elect=false',
    '--secure-port=0',
  ];
  const controller = spawn(tool('kube-controller-manager'), flags, { stdio: 'ignore' });
  const stop = () => {
    controller.kill('SIGKILL');
    server.close();
    server.closeAllConnections();
  };
  return { load, stop };
}
