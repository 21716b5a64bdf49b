import { isWithin, type Upstream } from './addresses';
import { Statement, zonesOf } from './extra-config';
import { checkServerNames, forwardTo } from './forward';
import { type CoreDnsRelease, isAtLeast } from './image';
import type { CoreDnsHost } from './props';
import { refuse } from '../../validation/problems';

export const CONFIG_FOLDER = '/etc/coredns';
export const K3S_CUSTOM_FOLDER = `${CONFIG_FOLDER}/custom`;
export const PORTS = { dns: 53, health: 8080, ready: 8181, metrics: 9153 };

// It outlasts an endpoint change's way to the proxies, and fits in the grace period.
const LAMEDUCK = '5s';
const CACHE_DISABLE_SINCE = '1.9.4';
export const REVERSE_ZONES = ['in-addr.arpa', 'ip6.arpa'];
const OUR_PLUGINS = ['errors', 'health', 'ready', 'kubernetes', 'prometheus', 'cache', 'loop', 'reload', 'loadbalance'];

export interface StubDomain {
  readonly domain: string;
  readonly upstreams: readonly Upstream[];
}

/** Checked values: none but `extraConfig` holds a character that the Corefile's parser acts on. */
export interface CorefileSettings {
  readonly clusterDomain: string;
  readonly upstreams: readonly Upstream[];
  readonly stubDomains: readonly StubDomain[];
  readonly hosts: readonly CoreDnsHost[];
  readonly cacheTtl: number;
  readonly extraConfig: readonly Statement[];
  readonly k3sFiles?: boolean;
}

const indent = (line: string): string => `    ${line}`;
const block = (head: string, lines: readonly string[]): string[] => [`${head} {`, ...lines.map(indent), '}'];

function hostsPlugin(hosts: readonly CoreDnsHost[], nodeHosts = false): string[] {
  if (hosts.length === 0 && !nodeHosts) return [];
  const entries = hosts.map(({ ip, hostnames }) => `${ip} ${hostnames.join(' ')}`);
  return block(nodeHosts ? `hosts ${CONFIG_FOLDER}/NodeHosts` : 'hosts', [
    ...entries,
    'ttl 60',
    ...(nodeHosts ? ['reload 15s'] : []),
    'fallthrough',
  ]);
}

function forwardPlugin(upstreams: readonly Upstream[]): string[] {
  const { servers, options } = forwardTo(upstreams);
  return block(`forward . ${servers.join(' ')}`, ['max_concurrent 1000', ...options]);
}

/** As in kubeadm, the cluster's own names are not cached: a StatefulSet's member would be found late, or at its old address. */
function mainCache({ cacheTtl, clusterDomain }: CorefileSettings, release: CoreDnsRelease | undefined): string[] {
  const head = `cache ${cacheTtl}`;
  if (!isAtLeast(release, CACHE_DISABLE_SINCE)) return [head];
  return block(head, [`disable success ${clusterDomain}`, `disable denial ${clusterDomain}`]);
}

function mainBlock(settings: CorefileSettings, release: CoreDnsRelease | undefined): string[] {
  const { clusterDomain, upstreams, hosts, extraConfig, k3sFiles } = settings;
  const reverseZones = REVERSE_ZONES.join(' ');
  const before = [
    'errors',
    ...block('health', [`lameduck ${LAMEDUCK}`]),
    'ready',
    ...block(`kubernetes ${clusterDomain} ${reverseZones}`, ['pods insecure', `fallthrough ${reverseZones}`, 'ttl 30']),
    ...hostsPlugin(hosts, k3sFiles),
    `prometheus :${PORTS.metrics}`,
    ...(k3sFiles ? [`import ${K3S_CUSTOM_FOLDER}/*.override`] : []),
  ];
  // Raw lines stay as typed. They come before our `forward`, which would otherwise shadow one of theirs.
  const raw = extraConfig.filter(({ isServerBlock }) => !isServerBlock).map(({ text }) => text);
  const after = [...forwardPlugin(upstreams), ...mainCache(settings, release), 'loop', 'reload', 'loadbalance'];
  return [`.:${PORTS.dns} {`, ...before.map(indent), ...raw, ...after.map(indent), '}'];
}

/** A query goes to one block only, so a stub domain's block repeats the hosts under it. */
function stubBlock({ domain, upstreams }: StubDomain, { hosts, cacheTtl }: CorefileSettings): string[] {
  const within = hosts.map(({ ip, hostnames }) => ({
    ip,
    hostnames: hostnames.filter((name) => isWithin(name, domain)),
  }));
  return block(`${domain}:${PORTS.dns}`, [
    'errors',
    ...hostsPlugin(within.filter(({ hostnames }) => hostnames.length > 0)),
    `prometheus :${PORTS.metrics}`,
    ...forwardPlugin(upstreams),
    `cache ${cacheTtl}`,
    'loop',
  ]);
}

/** `release` is that of the image that will read it. */
export function corefile(settings: CorefileSettings, release: CoreDnsRelease | undefined): string {
  const blocks = settings.extraConfig.filter(({ isServerBlock }) => isServerBlock);
  const isSnippet = ({ words }: Statement): boolean => words[0].startsWith('(');
  return [
    // A snippet must be defined before it is imported.
    ...blocks.filter(isSnippet).map(({ text }) => text),
    ...mainBlock(settings, release),
    ...settings.stubDomains.flatMap((stub) => stubBlock(stub, settings)),
    ...blocks.filter((statement) => !isSnippet(statement)).map(({ text }) => text),
    ...(settings.k3sFiles ? [`import ${K3S_CUSTOM_FOLDER}/*.server`] : []),
    '',
  ].join('\n');
}

/** Reports settings that the image's CoreDNS lacks. */
export function checkRelease(
  { upstreams, stubDomains }: CorefileSettings,
  release: CoreDnsRelease | undefined,
  errors: string[],
): void {
  checkServerNames(upstreams, 'upstreams', release, errors);
  stubDomains.forEach((stub, index) =>
    checkServerNames(stub.upstreams, `stubDomains[${index}].upstreams`, release, errors),
  );
}

/** Reports settings that are valid one by one, and together crash CoreDNS or hide the cluster's names. */
export function checkCorefile(
  { clusterDomain, stubDomains, hosts, extraConfig, k3sFiles }: CorefileSettings,
  errors: string[],
): void {
  const zones = new Set(['']);
  const addZone = (zone: string, prop: string): void => {
    if (zones.has(zone)) {
      refuse(
        errors,
        prop,
        zone || '.',
        'another block serves this zone, whatever its letter case or last dot; keep one',
      );
    }
    zones.add(zone);
  };
  stubDomains.forEach(({ domain }, index) => {
    const prop = `stubDomains[${index}].domain`;
    addZone(domain, prop);
    const hidden = [`svc.${clusterDomain}`, `pod.${clusterDomain}`, ...REVERSE_ZONES].find((zone) =>
      isWithin(zone, domain),
    );
    if (hidden !== undefined) {
      refuse(
        errors,
        prop,
        domain,
        `it would take the queries for ${hidden} away from the cluster; name narrower domains`,
      );
    }
  });
  const used = new Set([...OUR_PLUGINS, ...(hosts.length > 0 || k3sFiles ? ['hosts'] : [])]);
  for (const statement of extraConfig) {
    for (const zone of zonesOf(statement)) addZone(zone, 'a zone in extraConfig');
    const [plugin, from] = statement.words;
    if (used.has(plugin) || (plugin === 'forward' && from === '.')) {
      refuse(
        errors,
        'a line of extraConfig',
        statement.words.join(' '),
        `the main block has ${plugin} already; use the typed props, or a server block of your own`,
      );
    }
  }
}
