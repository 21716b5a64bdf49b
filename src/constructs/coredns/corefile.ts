import { isWithin } from './addresses';
import { Statement, zonesOf } from './extra-config';
import type { CoreDnsHost, CoreDnsStubDomain } from './props';
import { refuse } from '../../validation/problems';

export const CONFIG_FOLDER = '/etc/coredns';
export const K3S_CUSTOM_FOLDER = `${CONFIG_FOLDER}/custom`;
export const PORTS = { dns: 53, health: 8080, ready: 8181, metrics: 9153 };

// It outlasts an endpoint change's way to the proxies, and fits in the grace period.
const LAMEDUCK = '5s';
const REVERSE_ZONES = ['in-addr.arpa', 'ip6.arpa'];
const OUR_PLUGINS = ['errors', 'health', 'ready', 'kubernetes', 'prometheus', 'cache', 'loop', 'reload', 'loadbalance'];

/** Checked values: none but `extraConfig` holds a character that the Corefile's parser acts on. */
export interface CorefileSettings {
  readonly clusterDomain: string;
  readonly upstreams: readonly string[];
  readonly stubDomains: readonly CoreDnsStubDomain[];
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

function forwarding(upstreams: readonly string[], cacheTtl: number): string[] {
  return [...block(`forward . ${upstreams.join(' ')}`, ['max_concurrent 1000']), `cache ${cacheTtl}`, 'loop'];
}

function mainBlock({ clusterDomain, upstreams, hosts, cacheTtl, extraConfig, k3sFiles }: CorefileSettings): string[] {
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
  const after = [...forwarding(upstreams, cacheTtl), 'reload', 'loadbalance'];
  return [`.:${PORTS.dns} {`, ...before.map(indent), ...raw, ...after.map(indent), '}'];
}

/** A query goes to one block only, so a stub domain's block repeats the hosts under it. */
function stubBlock({ domain, upstreams }: CoreDnsStubDomain, { hosts, cacheTtl }: CorefileSettings): string[] {
  const within = hosts.map(({ ip, hostnames }) => ({
    ip,
    hostnames: hostnames.filter((name) => isWithin(name, domain)),
  }));
  return block(`${domain}:${PORTS.dns}`, [
    'errors',
    ...hostsPlugin(within.filter(({ hostnames }) => hostnames.length > 0)),
    `prometheus :${PORTS.metrics}`,
    ...forwarding(upstreams, cacheTtl),
  ]);
}

export function corefile(settings: CorefileSettings): string {
  const blocks = settings.extraConfig.filter(({ isServerBlock }) => isServerBlock);
  const isSnippet = ({ words }: Statement): boolean => words[0].startsWith('(');
  return [
    // A snippet must be defined before it is imported.
    ...blocks.filter(isSnippet).map(({ text }) => text),
    ...mainBlock(settings),
    ...settings.stubDomains.flatMap((stub) => stubBlock(stub, settings)),
    ...blocks.filter((statement) => !isSnippet(statement)).map(({ text }) => text),
    ...(settings.k3sFiles ? [`import ${K3S_CUSTOM_FOLDER}/*.server`] : []),
    '',
  ].join('\n');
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
