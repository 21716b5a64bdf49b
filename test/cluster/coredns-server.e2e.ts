import { ChildProcess, execFileSync, spawn } from 'node:child_process';
import { Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as net from 'node:net';
import * as path from 'node:path';
import { collectionUrl, freePorts, sleep, tool, until, useControlPlane } from '.';
import { objectsOf } from './workloads';
import { CoreDnsDeployment } from '../../src';
import { isAtLeast } from '../../src/constructs/coredns/image';
import { ofKind } from '../constructs/workloads/synth';

const plane = useControlPlane();
const servers: ChildProcess[] = [];
afterAll(() => servers.forEach((server) => server.kill('SIGKILL')));

// The Corefile follows the image's tag, so the tests name the version that they run.
const release = /CoreDNS-(\S+)/.exec(execFileSync(tool('coredns'), ['-version'], { encoding: 'utf8' }))[1];
const image = `example.org/coredns:v${release}`;
const certificateFile = () => path.join(plane().dir, 'upstream.crt');

/** It trusts only the certificate that the test has made. */
function startCoreDns(name: string, corefile: string) {
  const file = path.join(plane().dir, name);
  fs.writeFileSync(file, corefile);
  const env = { ...process.env, SSL_CERT_FILE: certificateFile(), SSL_CERT_DIR: path.join(plane().dir, 'none') };
  servers.push(spawn(tool('coredns'), ['-conf', file, '-quiet'], { env, stdio: ['ignore', 'ignore', 'inherit'] }));
}

/** An upstream on loopback that knows one name. */
async function startUpstream(name: string, ip: string) {
  const [port] = await freePorts(1);
  startCoreDns(name, `.:${port} {\nbind 127.0.0.1\nhosts /dev/null {\n${ip} ${name}\n}\n}\n`);
  await until(name, () => overUdp(port, name).catch(() => false));
  return `127.0.0.1:${port}`;
}

/** The same over TLS, with a new certificate for `serverName`. Gives its port. */
async function startTlsUpstream(name: string, ip: string, serverName: string) {
  const key = path.join(plane().dir, 'upstream.key');
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=upstream'.split(' ');
  const files = ['-keyout', key, '-out', certificateFile()];
  execFileSync('openssl', [...request, '-addext', `subjectAltName=DNS:${serverName}`, ...files], {
    stdio: 'pipe',
  });
  const [port] = await freePorts(1);
  startCoreDns(
    'tls',
    `tls://.:${port} {\nbind 127.0.0.1\ntls ${certificateFile()} ${key}\nhosts /dev/null {\n${ip} ${name}\n}\n}\n`,
  );
  await until('the TLS upstream', () => {
    const socket = net.connect(port, '127.0.0.1');
    return once(socket, 'connect').then(
      () => socket.destroy(),
      () => false,
    );
  });
  return port;
}

function overUdp(port: number, name: string) {
  const resolver = new Resolver({ timeout: 1000, tries: 2 });
  resolver.setServers([`127.0.0.1:${port}`]);
  return resolver.resolve4(name);
}

/** Node's resolver cannot be told to use TCP. With one A record and no extras, the address is the reply's last four bytes. */
async function overTcp(port: number, name: string) {
  const labels = name.split('.').flatMap((label) => [label.length, ...Buffer.from(label)]);
  const query = [0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, ...labels, 0, 0, 1, 0, 1];
  const socket = net.connect(port, '127.0.0.1');
  socket.write(Buffer.from([0, query.length, ...query]));
  const [reply] = await once(socket, 'data');
  socket.destroy();
  return [reply.subarray(-4).join('.')];
}

async function tokenOf(account: string) {
  const url = `/api/v1/namespaces/kube-system/serviceaccounts/${account}/token`;
  return (
    await plane().api.must('POST', url, { apiVersion: 'authentication.k8s.io/v1', kind: 'TokenRequest', spec: {} })
  ).status.token;
}

async function create(objects) {
  for (const object of objects) await plane().api.request('POST', collectionUrl(object), object);
}

const service = (name: string, clusterIP: string) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name },
  spec: { clusterIP, ports: [{ port: 80 }] },
});

/** Runs the construct's Corefile, with its ServiceAccount's rights, until its probes pass. Gives the port that it serves on. */
async function serve(props: { upstreams: string[]; [name: string]: unknown }) {
  const objects = objectsOf(CoreDnsDeployment, { image, ...props });
  const access = objects.filter(({ kind }) => kind === 'ServiceAccount' || kind.startsWith('ClusterRole'));
  await create([service('shop', '10.96.0.80'), ...access]);

  // Only the ports, the folder and the connection change.
  const [dns, health, ready, metrics] = await freePorts(4);
  const kubeconfig = plane().writeKubeconfig('coredns.kubeconfig', await tokenOf('coredns'));
  fs.writeFileSync(path.join(plane().dir, 'NodeHosts'), '192.0.2.5 node-1\n');
  startCoreDns(
    `Corefile-${dns}`,
    ofKind(objects, 'ConfigMap')[0]
      .data.Corefile.replaceAll(':53 {', `:${dns} {\nbind 127.0.0.1`)
      .replace('health {', `health 127.0.0.1:${health} {`)
      .replace('ready\n', `ready 127.0.0.1:${ready}\n`)
      .replaceAll(':9153', `127.0.0.1:${metrics}`)
      .replaceAll('/etc/coredns', plane().dir)
      .replace('pods insecure', `pods insecure\nkubeconfig ${kubeconfig} plane`),
  );

  const [{ readinessProbe, livenessProbe }] = ofKind(objects, 'Deployment')[0].spec.template.spec.containers;
  const answers = (port, url) =>
    fetch(`http://127.0.0.1:${port}${url}`).then(
      ({ ok }) => ok,
      () => false,
    );
  await until('CoreDNS to be ready', () => answers(ready, readinessProbe.httpGet.path), {
    timeoutMs: 30_000,
    everyMs: 200,
  });
  // /ready can answer a moment before the DNS port is bound, which CoreDNS does last.
  await until('CoreDNS to listen', () => overUdp(dns, 'shop.default.svc.cluster.local').catch(() => false), {
    timeoutMs: 30_000,
  });
  expect([await answers(health, livenessProbe.httpGet.path), await answers(metrics, '/metrics')]).toEqual([true, true]);
  return dns;
}

test.each(['kubeadm', 'k3s'])('the Corefile for %s answers', async (distribution) => {
  const dns = await serve({
    distribution,
    upstreams: [await startUpstream('www.example.org', '192.0.2.1')],
    stubDomains: [{ domain: 'corp.example', upstreams: [await startUpstream('wiki.corp.example', '192.0.2.2')] }],
    hosts: [{ ip: '192.0.2.3', hostnames: ['registry.example.org', 'git.corp.example'] }],
    extraConfig:
      'rewrite name shop.example.org shop.default.svc.cluster.local\nextra.example:53 {\n  hosts /dev/null {\n    192.0.2.4 a.extra.example\n  }\n}',
  });
  const expected = {
    'shop.default.svc.cluster.local': '10.96.0.80',
    'shop.example.org': '10.96.0.80',
    'www.example.org': '192.0.2.1',
    'wiki.corp.example': '192.0.2.2',
    'registry.example.org': '192.0.2.3',
    'git.corp.example': '192.0.2.3',
    'a.extra.example': '192.0.2.4',
    ...(distribution === 'k3s' && { 'node-1': '192.0.2.5' }),
  };
  for (const [name, ip] of Object.entries(expected)) {
    expect([name, await overUdp(dns, name), await overTcp(dns, name)]).toEqual([name, [ip], [ip]]);
  }
});

test("a tls:// upstream answers under its certificate's name, and under no other", async () => {
  const port = await startTlsUpstream('www.example.org', '192.0.2.1', 'dns.example.org');
  const answerThrough = async (upstream: string) =>
    overUdp(await serve({ upstreams: [upstream] }), 'www.example.org').catch(({ code }) => code);
  expect(await answerThrough(`tls://127.0.0.1%dns.example.org:${port}`)).toEqual(['192.0.2.1']);
  expect(await answerThrough(`tls://127.0.0.1%other.example.org:${port}`)).toBe('ESERVFAIL');
  expect(await answerThrough(`tls://127.0.0.1:${port}`)).toBe('ESERVFAIL');
});

test('a name that was asked for too early is found at once from CoreDNS 1.9.4 on, and stays missing before', async () => {
  const dns = await serve({ upstreams: [await startUpstream('www.example.org', '192.0.2.1')] });
  const resolves = (name: string) => overUdp(dns, `${name}.default.svc.cluster.local`).then(Boolean, () => false);
  expect(await resolves('early')).toBe(false);
  await create([service('early', '10.96.0.81')]);
  // CoreDNS hears of Services in order. Each marker is asked for once, so the cache cannot hide it.
  let attempt = 0;
  await until('CoreDNS to hear of it', async () => {
    await create([service(`marker-${++attempt}`, '')]);
    await sleep(200);
    return resolves(`marker-${attempt}`);
  });
  expect(await resolves('early')).toBe(isAtLeast(release, '1.9.4'));
});

test('the autoscaler may count nodes, read its parameters and scale CoreDNS, and no more', async () => {
  await create(objectsOf(CoreDnsDeployment, { autoscaling: {} }).filter(({ kind }) => kind.includes('Role')));
  const may = async (verb, resource, name?, group = '', subresource?) => {
    const resourceAttributes = {
      verb,
      resource,
      name,
      group,
      subresource,
      namespace: resource === 'nodes' ? undefined : 'kube-system',
    };
    const spec = { user: 'system:serviceaccount:kube-system:coredns-autoscaler', resourceAttributes };
    return (await plane().api.must('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', { spec })).status
      .allowed;
  };
  const needed = () =>
    Promise.all([
      may('list', 'nodes'),
      may('watch', 'nodes'),
      may('get', 'configmaps', 'coredns-autoscaler'),
      may('get', 'deployments', 'coredns', 'apps', 'scale'),
      may('update', 'deployments', 'coredns', 'apps', 'scale'),
    ]);
  await until('the roles to hold', async () => (await needed()).every(Boolean), { timeoutMs: 10_000 });
  expect(
    await Promise.all([
      may('get', 'configmaps', 'coredns'),
      may('create', 'configmaps'),
      may('update', 'deployments', 'coredns', 'apps'),
      may('update', 'deployments', 'other', 'apps', 'scale'),
    ]),
  ).toEqual([false, false, false, false]);
});
