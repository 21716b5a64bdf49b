// The Services whose addresses a workload has.
import { type Address, addressesIn, addressesOfPod, runningContainers, servicesAt } from '../../kubernetes/addresses';
import { type Use, usesOf } from '../../kubernetes/pod-references';
import type { KubeObject } from '../../kubernetes/types';
import { cached } from '../../support/collections';
import type { Catalog } from '../catalog';
import type { Workload } from '../workload';

/** A ConfigMap may be large, and many workloads may use it, in each of the runs that a search for fixes makes. */
const addressesByConfigMap = new WeakMap<KubeObject, Map<string, Address[]>>();

function addressesOfUse({ keys, variable }: Use, configMap: KubeObject & { data?: object }): Address[] {
  const known = cached(addressesByConfigMap, configMap, () => new Map<string, Address[]>());
  return Object.entries(configMap.data ?? {})
    .filter(([key]) => keys.includes(key) || (keys.length === 0 && variable === undefined))
    .flatMap(([key, value]) => {
      if (variable !== undefined) return addressesIn(`${variable}=${value}`);
      // The first line of a file is not a value of the file's name.
      return cached(known, key, () => addressesIn(/\n./.test(value) ? String(value) : `${key}=${value}`));
    });
}

/** As `namespace/name`. A dump has lost the text, and has the names in its place. */
export function callsOf({ subject, namespace, set }: Workload, catalog: Catalog): readonly string[] {
  if (subject.object.calls !== undefined || subject.fromCluster) return subject.object.calls ?? [];
  const { spec } = set.template;
  const inConfigMaps = usesOf(spec, runningContainers(spec)).flatMap((use) => {
    const configMap = use.kind === 'ConfigMap' ? catalog.find(use.kind, namespace, use.name) : undefined;
    return configMap === undefined ? [] : addressesOfUse(use, configMap.object);
  });
  const findService = (within: string, name: string): KubeObject | undefined =>
    catalog.find('Service', within, name)?.object;
  return servicesAt([...addressesOfPod(spec, namespace), ...inConfigMaps], namespace, findService);
}
