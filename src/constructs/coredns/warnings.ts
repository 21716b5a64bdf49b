import { isWithin, RESOLV_CONF } from './addresses';
import { type CorefileSettings, REVERSE_ZONES } from './corefile';
import { releaseOf } from './image';
import type { CoreDnsSettings } from './settings';
import { listed } from '../../support/words';
import { problem } from '../../validation/problems';

/** NodeLocal DNS asks CoreDNS only for the cluster's names and for reverse lookups. */
function propsBehindNodeLocalDns({ clusterDomain, stubDomains, hosts, upstreams }: CorefileSettings): string[] {
  const isOutside = (name: string): boolean => ![clusterDomain, ...REVERSE_ZONES].some((zone) => isWithin(name, zone));
  return [
    ...(stubDomains.some(({ domain }) => isOutside(domain)) ? ['stubDomains'] : []),
    ...(hosts.some(({ hostnames }) => hostnames.some(isOutside)) ? ['hosts'] : []),
    ...(upstreams.some(({ address }) => address !== RESOLV_CONF) ? ['upstreams'] : []),
  ];
}

/** Settings that may have no effect, for reasons that the synth cannot confirm. */
export function warningsOf({ corefile, distribution, nodeLocalDns }: CoreDnsSettings, image: string): string[] {
  const warnings: string[] = [];
  const unused = nodeLocalDns ? propsBehindNodeLocalDns(corefile) : [];
  if (unused.length > 0) {
    const { nodeLocalDnsSwitch } = distribution;
    const fix = nodeLocalDnsSwitch
      ? `This distribution runs it by default. Switch it off with \`${nodeLocalDnsSwitch}\`, and then set nodeLocalDns: false here.`
      : "Put the settings in NodeLocal DNS's own Corefile.";
    warnings.push(
      `${listed(unused)} will have no effect behind NodeLocal DNS, which sends only the cluster's own names to CoreDNS. ${fix}`,
    );
  }
  if (releaseOf(image) === undefined) {
    const fix =
      "its tag shows no version of CoreDNS, so the cluster's own names are cached and can go stale; add a tag such as v1.12.1";
    warnings.push(problem('image', image, fix));
  }
  return warnings;
}
