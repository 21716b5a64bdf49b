import { BlockList, isIP } from 'node:net';
import { sumOf } from '../../support/collections';
import { listOf, refine, refusal, type Shape, text, when } from '../../validation/shape';

export const RESOLV_CONF = '/etc/resolv.conf';

const MAX_UPSTREAMS = 15;
const RESOLV_CONF_SERVERS = 3;
const DOMAIN = /^(?!(?:.*\.)?\d+\.?$)(?:\w(?:[\w-]{0,61}\w)?\.)*\w(?:[\w-]{0,61}\w)?\.?$/;
const UPSTREAM = /^(?:(dns|tls):\/\/)?(?:\[([^\]]+)\]:([1-9]\d{0,4})|([\d.]+):([1-9]\d{0,4})|([\da-fA-F:.]+))$/;

// CoreDNS has the server name before the port, and inside an IPv6 address's brackets. It is taken after either too.
const SERVER_NAME = /%([^\]:]*)/;
const ENDS_AN_ADDRESS = /%[^\]:]*\]?(?::\d+)?$/;

/** A server that queries are forwarded to. */
export interface Upstream {
  /** As `forward` takes it, without a server name. */
  readonly address: string;

  /** The name that a `tls://` server's certificate must have. */
  readonly serverName?: string;
}

/** Node takes an IPv6 zone, as in `fe80::1%eth0`, which means nothing inside a pod. */
function isAddress(value: unknown): value is string {
  return typeof value === 'string' && isIP(value) !== 0 && !value.includes('%');
}

function isDomain(value: unknown): boolean {
  return typeof value === 'string' && value.length <= 254 && DOMAIN.test(value);
}

const familyOf = (ip: string): 'ipv4' | 'ipv6' => (isIP(ip) === 4 ? 'ipv4' : 'ipv6');

/** Whether a packet to `ip` comes back to the pod that sent it, or to another behind `serviceIP`. Any spelling counts. */
export function isOwnAddress(ip: string, serviceIP?: string): boolean {
  const own = new BlockList();
  own.addSubnet('127.0.0.0', 8);
  for (const address of ['0.0.0.0', '::', '::1', ...(serviceIP ? [serviceIP] : [])]) {
    own.addAddress(address, familyOf(address));
  }
  return own.check(ip, familyOf(ip));
}

/** NodeLocal DNS listens on such an address, which no Service can have. */
export function isLinkLocal(ip: string): boolean {
  const linkLocal = new BlockList();
  linkLocal.addSubnet('169.254.0.0', 16);
  linkLocal.addSubnet('fe80::', 10, 'ipv6');
  return linkLocal.check(ip, familyOf(ip));
}

export const ipAddress = when<string>(isAddress, 'use an IPv4 or IPv6 address, such as 192.0.2.10');

/** A domain name, in lower case and without its last dot. Nothing that passes means anything to the Corefile's parser. */
export const domainName: Shape<string> = refine(
  when<string>(
    isDomain,
    'use a domain name such as corp.example.org: letters, digits, "-" and "_" between dots, with no wildcard',
  ),
  (name) => name.toLowerCase().replace(/\.$/, ''),
);

export function isWithin(name: string, domain: string): boolean {
  return name === domain || name.endsWith(`.${domain}`);
}

function upstream(serviceIP: string | undefined): Shape<Upstream> {
  return refine(text, (value) => {
    if (value === RESOLV_CONF) return { address: value };
    const serverName = SERVER_NAME.exec(value)?.[1];
    const address = value.replace(SERVER_NAME, '');
    const [, scheme, ipv6, ipv6Port, ipv4, ipv4Port, bare] = UPSTREAM.exec(address) ?? [];
    const ip = ipv6 ?? ipv4 ?? bare;
    const port = Number(ipv6Port ?? ipv4Port ?? (scheme === 'tls' ? 853 : 53));
    if (!isAddress(ip) || port > 65535 || (ipv6 !== undefined && isIP(ipv6) !== 6)) {
      throw refusal(
        value,
        `use an IP address such as 192.0.2.1, 192.0.2.1:5353, [2001:db8::1]:5353 or tls://192.0.2.1%dns.example.org, or ${RESOLV_CONF}`,
      );
    }
    if (port === 53 && isOwnAddress(ip, serviceIP)) {
      throw refusal(
        value,
        "that is CoreDNS itself, and the loop would crash it; use a server outside the cluster's DNS",
      );
    }
    if (serverName === undefined) return { address };
    if (scheme !== 'tls') {
      throw refusal(value, 'only a tls:// server has a name after "%"; remove the name, or add tls://');
    }
    if (!isDomain(serverName) || !ENDS_AN_ADDRESS.test(value)) {
      throw refusal(
        value,
        "put the name on the server's certificate after its address, as in tls://192.0.2.1%dns.example.org",
      );
    }
    return { address, serverName: serverName.toLowerCase().replace(/\.$/, '') };
  });
}

/** The servers of one `forward` line, in a CoreDNS that serves at `serviceIP`. */
export function upstreams(serviceIP: string | undefined): Shape<Upstream[]> {
  return (value, written, gathered) => {
    const servers = listOf(upstream(serviceIP))(value, written, gathered);
    const count = sumOf(value as unknown[], (entry) => (entry === RESOLV_CONF ? RESOLV_CONF_SERVERS : 1));
    if (count > 0 && count <= MAX_UPSTREAMS) return servers;
    throw refusal(value, `list from 1 to ${MAX_UPSTREAMS} servers; ${RESOLV_CONF} counts as ${RESOLV_CONF_SERVERS}`);
  };
}
