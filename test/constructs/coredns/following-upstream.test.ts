// Where the construct follows kubespray, kubeadm and the releases of CoreDNS.
import { JsonPatch, Testing } from 'cdk8s';
import { dns, synthDns } from './dns';
import { errorsOf, ofKind } from '../workloads/synth';

const warn = jest.spyOn(console, 'warn').mockImplementation();
afterAll(() => warn.mockRestore());

function warningsOf(props): string[] {
  warn.mockClear();
  const { chart } = dns(props);
  Testing.synth(chart);
  Testing.synth(chart);
  return warn.mock.calls.map(([text]) => text);
}

const withImage = (tag: string, props = {}) => ({ image: `example.org/coredns:${tag}`, ...props });
const stubDomains = [{ domain: 'corp.example', upstreams: ['192.0.2.1'] }];

describe('kubespray', () => {
  const kubespray = { distribution: 'kubespray' };

  test.each([
    [{ stubDomains }, 'stubDomains'],
    [{ hosts: [{ ip: '192.0.2.1', hostnames: ['git.example'] }] }, 'hosts'],
    [{ upstreams: ['192.0.2.1'], stubDomains }, 'stubDomains and upstreams'],
  ])('warns once of %j, and gives the switch', (props, names) => {
    expect(warningsOf({ ...kubespray, ...props })).toEqual([
      expect.stringMatching(`^warning: \\[test/dns] ${names} will have no effect .*enable_nodelocaldns: false`),
    ]);
  });

  test('does not warn without such settings, without NodeLocal DNS, or of names that do reach CoreDNS', () => {
    const reverse = [{ domain: '2.0.192.in-addr.arpa', upstreams: ['192.0.2.1'] }];
    for (const props of [{}, { stubDomains, nodeLocalDns: false }, { stubDomains: reverse }]) {
      expect(warningsOf({ ...kubespray, ...props })).toEqual([]);
    }
  });

  test('another distribution warns only when told of NodeLocal DNS', () => {
    expect(warningsOf({ stubDomains })).toEqual([]);
    expect(warningsOf({ stubDomains, nodeLocalDns: true })).toEqual([expect.stringContaining("DNS's own Corefile")]);
  });

  test.each(['169.254.25.10', 'fe80::a'])('the link-local clusterIP %s is refused', (clusterIP) => {
    expect(errorsOf(dns({ ...kubespray, clusterIP }).chart)).toEqual([
      expect.stringContaining(`clusterIP is "${clusterIP}": that is NodeLocal DNS's address`),
    ]);
  });

  test('keeps its memory limit', () => {
    const limits = [kubespray, {}].map((props) => synthDns(props).pod.containers[0].resources.limits.memory);
    expect(limits).toEqual(['300Mi', '170Mi']);
  });
});

describe('the server name of a tls:// upstream', () => {
  test.each([
    ['tls://192.0.2.1%dns.example.org', 'tls://192.0.2.1'],
    ['tls://192.0.2.1%DNS.example.org.:8853', 'tls://192.0.2.1:8853'],
    ['tls://192.0.2.1:8853%dns.example.org', 'tls://192.0.2.1:8853'],
    ['tls://[2001:db8::1%dns.example.org]:853', 'tls://[2001:db8::1]:853'],
    ['tls://2001:db8::1%dns.example.org', 'tls://2001:db8::1'],
  ])('%s is written in the form that every CoreDNS knows', (upstream, address) => {
    expect(synthDns({ upstreams: [upstream] }).corefile.replace(/\s+/g, ' ')).toContain(
      `forward . ${address} { max_concurrent 1000 tls_servername dns.example.org }`,
    );
  });

  test('different names are written beside each server, and refused where the image is too old for that', () => {
    const upstreams = ['tls://192.0.2.1%a.example', 'tls://192.0.2.2:8853%b.example'];
    expect(synthDns(withImage('v1.13.2', { upstreams })).corefile).toContain(
      'forward . tls://192.0.2.1%a.example tls://192.0.2.2%b.example:8853 {',
    );
    expect(errorsOf(dns(withImage('v1.13.1', { stubDomains: [{ domain: 'a.example', upstreams }] })).chart)).toEqual([
      expect.stringMatching(/stubDomains\[0].upstreams is .* CoreDNS 1.13.2 or later/),
    ]);
    expect(
      errorsOf(dns(withImage('v1.13.2', { upstreams: [upstreams[0], 'tls://2001:db8::1%b.example'] })).chart),
    ).toEqual([expect.stringContaining('CoreDNS 1.14.2 or later')]);
  });

  test.each([
    ['192.0.2.1%dns.example.org', 'only a tls:// server has a name'],
    ['tls://192.0.2.1%', "put the name on the server's certificate"],
    ['tls://192.0.2.1%a b', "put the name on the server's certificate"],
    ['tls://192.0.2.1%a\n}', "put the name on the server's certificate"],
    ['tls://192.0.2.1%{$NAME}', "put the name on the server's certificate"],
    ['tls://dns.example.org', 'use an IP address'],
  ])('%j is refused', (upstream, fix) => {
    expect(errorsOf(dns({ upstreams: [upstream] }).chart)).toEqual([expect.stringContaining(fix)]);
  });
});

describe("the cluster's own names", () => {
  const UNCACHED = /cache 30 {\s+disable success k8s\.example\s+disable denial k8s\.example\s+}/;
  const corefileOf = (props) => synthDns({ clusterDomain: 'k8s.example', ...props }).corefile;

  test.each([
    [{ kubernetesVersion: '1.25' }, false],
    [{ kubernetesVersion: '1.27' }, true],
    [withImage('1.9.3'), false],
    [withImage('v1.9.4'), true],
    [withImage('v1.11.4-eksbuild.2'), true],
    [withImage(`v1.12.1@sha256:${'a'.repeat(64)}`), true],
    [withImage('latest'), false],
  ])('with %j are left uncached: %s', (props, uncached) => {
    expect(UNCACHED.test(corefileOf(props))).toBe(uncached);
  });

  test('an image of unknown version gets a warning', () => {
    expect(warningsOf(withImage('latest'))).toEqual([expect.stringContaining('its tag shows no version of CoreDNS')]);
  });

  test('a patched image counts', () => {
    const { chart, construct } = dns();
    construct.deployment.addJsonPatch(JsonPatch.add('/spec/template/spec/containers/0/image', 'coredns:1.8.4'));
    expect(ofKind(Testing.synth(chart), 'ConfigMap')[0].data.Corefile).toMatch(/^ {4}cache 30$/m);
  });
});
