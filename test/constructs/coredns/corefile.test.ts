import { Duration } from 'cdk8s';
import fc from 'fast-check';
import { dns, synthDns } from './dns';
import { errorsOf } from '../workloads/synth';

const stub = (domain, upstreams = ['192.0.2.1']) => ({ domain, upstreams });
const servers = (count) => Array.from({ length: count }, (_, index) => `192.0.2.${index + 1}`);

test('typed props become their lines', () => {
  const { corefile } = synthDns({
    clusterDomain: 'K8s.Example.',
    upstreams: ['192.0.2.1', '[2001:db8::1]:5353', '2001:db8::2', 'tls://192.0.2.2', '127.0.0.1:5353'],
    cacheTtl: Duration.minutes(2),
  });
  expect(corefile).toContain('kubernetes k8s.example in-addr.arpa ip6.arpa {');
  expect(corefile).toContain('forward . 192.0.2.1 [2001:db8::1]:5353 2001:db8::2 tls://192.0.2.2 127.0.0.1:5353 {');
  expect(corefile).toMatch(/^ {4}cache 120 {$/m);
  expect(corefile).toContain('lameduck 5s');
});

test('a host under a stub domain is in that block too', () => {
  const { corefile } = synthDns({
    stubDomains: [stub('corp.example')],
    hosts: [{ ip: '192.0.2.9', hostnames: ['git.corp.example', 'notcorp.example'] }],
  });
  expect(corefile.split('corp.example:53 {')[1]).toMatch(/^ +192\.0\.2\.9 git\.corp\.example$/m);
});

test('extraConfig stays as typed, each statement where CoreDNS takes it', () => {
  const lines = '# why\nrewrite name regex (.*)\\.old {1}.new\nlog . "{remote} }" {\n  class error\n}';
  const block = 'example.org:53 {\n  whoami # }\n}';
  const { corefile } = synthDns({ extraConfig: `${block}\n${lines}\n(shared) {\n  errors\n}\n` });
  expect(corefile).toContain(`prometheus :9153\n${lines}\n    forward .`);
  expect(corefile.startsWith('(shared) {') && corefile.endsWith(`loadbalance\n}\n${block}\n`)).toBe(true);
});

test('extraConfig saved on Windows gives the same Corefile', () => {
  expect(synthDns({ extraConfig: '\uFEFFlog\r\nany\r\n' }).corefile).toBe(
    synthDns({ extraConfig: 'log\nany' }).corefile,
  );
});

test.each([
  [{ upstreams: [] }, 'upstreams is []'],
  [{ upstreams: servers(16) }, 'list from 1 to 15 servers'],
  [{ upstreams: ['/etc/resolv.conf', ...servers(13)] }, 'counts as 3'],
  [{ upstreams: '192.0.2.1' }, 'upstreams is "192.0.2.1": use an array'],
  ...[
    'dns.example.org',
    '192.0.2.1:0',
    '192.0.2.1:65536',
    '192.0.2.256',
    '192.0.2.1 192.0.2.2',
    '192.0.2.1\n',
    '{$UPSTREAM}',
    '[192.0.2.1]:53',
  ].map((value) => [{ upstreams: [value] }, `upstreams[0] is ${JSON.stringify(value)}: use an IP address`]),
  ...[
    '127.0.0.1',
    '127.0.0.53:53',
    '::1',
    '[0:0:0:0:0:0:0:1]:53',
    '::ffff:127.0.0.1',
    '0.0.0.0',
    '10.96.0.10',
    'dns://10.96.0.10:53',
  ].map((value) => [{ upstreams: [value] }, `upstreams[0] is "${value}": that is CoreDNS itself`]),
  [
    { clusterIP: 'fd00::a', stubDomains: [stub('a.example', ['fd00:0::A'])] },
    'stubDomains[0].upstreams[0] is "fd00:0::A": that is CoreDNS itself',
  ],
  [
    { stubDomains: [stub('a.example'), stub('A.Example.')] },
    'stubDomains[1].domain is "a.example": another block serves this zone',
  ],
  [{ stubDomains: [stub('.')] }, 'stubDomains[0].domain is "."'],
  [{ stubDomains: [stub('cluster.local')] }, 'it would take the queries for svc.cluster.local'],
  [{ stubDomains: [stub('local')] }, 'it would take the queries for svc.cluster.local'],
  [{ stubDomains: [{ domain: 'a.example' }] }, 'stubDomains[0].upstreams is missing'],
  [{ hosts: [{ ip: '192.0.2', hostnames: ['a'] }] }, 'hosts[0].ip is "192.0.2"'],
  [{ hosts: [{ ip: '192.0.2.1', hostnames: [] }] }, 'hosts[0].hostnames is []'],
  [{ hosts: [{ ip: '192.0.2.1', hostnames: ['*.example.org'] }] }, 'hosts[0].hostnames[0] is "*.example.org"'],
  [{ clusterDomain: 'cluster.local {' }, 'clusterDomain is "cluster.local {"'],
  [{ cacheTtl: Duration.seconds(0) }, 'cacheTtl is 0 seconds'],
  [{ cacheTtl: Duration.millis(2500) }, 'cacheTtl is 2.5 seconds'],
  [{ cacheTtl: '30s' }, 'cacheTtl is "30s": use a Duration'],
  [{ extraConfig: 'log {' }, 'a "{" is never closed'],
  [{ extraConfig: '}\nexample.org {' }, 'a "}" closes no block'],
  [{ extraConfig: 'log . "{remote}' }, 'a quote is never closed'],
  [{ extraConfig: 'cache 60' }, 'the main block has cache already'],
  [{ extraConfig: 'forward . 192.0.2.1' }, 'the main block has forward already'],
  [{ extraConfig: '.:53 {\n}' }, 'a zone in extraConfig is "."'],
  [{ extraConfig: 'A.example. {\n}', stubDomains: [stub('a.example')] }, 'a zone in extraConfig is "a.example"'],
] as [object, string][])('case %# gives one error: %j', (props, message) => {
  expect(errorsOf(dns(props).chart)).toEqual([expect.stringContaining(message)]);
});

test('no typed value adds a word, a line, a block, a comment or a variable', () => {
  const places = [
    ['corp.example', (value) => ({ clusterDomain: value })],
    ['corp.example', (value) => ({ stubDomains: [stub(value)] })],
    ['corp.example', (value) => ({ hosts: [{ ip: '192.0.2.1', hostnames: [value] }] })],
    ['192.0.2.1', (value) => ({ hosts: [{ ip: value, hostnames: ['a'] }] })],
    ['192.0.2.1', (value) => ({ upstreams: [value] })],
    ['192.0.2.1', (value) => ({ stubDomains: [stub('a.example', [value])] })],
  ] as const;
  const junk = fc.string({ unit: fc.constantFrom(...'1a.-_ \t\r\n#"\'{}$%\\,:/\u2028'), maxLength: 3 });
  const shapeOf = (props) => synthDns(props).corefile.replace(/[\w.:/-]+/g, 'w');
  let accepted = 0;
  fc.assert(
    fc.property(fc.constantFrom(...places), junk, fc.nat(12), ([clean, propsOf], text, at) => {
      const props = propsOf(clean.slice(0, at) + text + clean.slice(at));
      if (errorsOf(dns(props).chart).length > 0) return;
      accepted++;
      expect(shapeOf(props)).toBe(shapeOf(propsOf(clean)));
    }),
    { seed: 53, numRuns: 300 },
  );
  expect(accepted).toBeGreaterThan(20);
});
