import type { Upstream } from './addresses';
import { type CoreDnsRelease, isAtLeast } from './image';
import { refuse } from '../../validation/problems';

const NAME_FOR_EACH_SERVER_SINCE = '1.13.2';
const NAME_FOR_EACH_IPV6_SERVER_SINCE = '1.14.2';

/** The names of the TLS servers. One without a name counts as `undefined`. */
function serverNamesOf(upstreams: readonly Upstream[]): (string | undefined)[] {
  const secured = upstreams.filter(({ address }) => address.startsWith('tls://'));
  return [...new Set(secured.map(({ serverName }) => serverName))];
}

function withServerName({ address, serverName }: Upstream): string {
  if (serverName === undefined) return address;
  const [, host, rest] = /^(tls:\/\/\[[^\]]+|tls:\/\/[\d.]+(?=:\d+$)|.*)(.*)$/.exec(address)!;
  return `${host}%${serverName}${rest}`;
}

/** The servers and options of a `forward` line. One name for all is written as `tls_servername`, which every CoreDNS knows. */
export function forwardTo(upstreams: readonly Upstream[]): { servers: string[]; options: string[] } {
  const names = serverNamesOf(upstreams);
  if (names.length > 1) return { servers: upstreams.map(withServerName), options: [] };
  return { servers: upstreams.map(({ address }) => address), options: names[0] ? [`tls_servername ${names[0]}`] : [] };
}

/** An older CoreDNS would not start on a name for each server, or would take it for a network interface. */
export function checkServerNames(
  upstreams: readonly Upstream[],
  prop: string,
  release: CoreDnsRelease | undefined,
  errors: string[],
): void {
  if (serverNamesOf(upstreams).length <= 1) return;
  const hasIpv6 = upstreams.some(({ address, serverName }) => serverName && !/^tls:\/\/[\d.]+(?::\d+)?$/.test(address));
  const since = hasIpv6 ? NAME_FOR_EACH_IPV6_SERVER_SINCE : NAME_FOR_EACH_SERVER_SINCE;
  if (isAtLeast(release, since)) return;
  const fix = `TLS servers with different names need an image whose tag is CoreDNS ${since} or later; set such an image, or give all one name`;
  refuse(errors, prop, upstreams.map(withServerName), fix);
}
