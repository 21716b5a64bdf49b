/** The minor number of a Kubernetes 1.x release: 28 for 1.28. */
export type MinorVersion = number;

const VERSION = /^v?1\.(0|[1-9]\d{0,2})(?:\.\d+(?:[-+][0-9A-Za-z.+_-]+)?|\+)?$/;

/** Reads `1.31`, `1.31+`, `v1.31.9` or `v1.31.9+k3s1`. Undefined for anything else. */
export function parseVersion(text: string): MinorVersion | undefined {
  const match = VERSION.exec(text.trim());
  return match === null ? undefined : Number(match[1]);
}

/** The 9 of `v1.31.9`. */
export function parsePatch(text: string): number | undefined {
  const match = /^v?1\.\d+\.(\d+)/.exec(text.trim());
  return match === null ? undefined : Number(match[1]);
}

/** The first release in which a field works without a feature gate. An older API server drops or refuses it. */
export const SINCE = {
  topologySpreadConstraints: 18,
  policyV1Budget: 21,
  statefulSetMinReadySeconds: 23,
  nodeInclusionPolicies: 26,
  minDomains: 27,
  spreadMatchLabelKeys: 27,
  unhealthyPodEvictionPolicy: 27,
  sidecars: 29,
  preStopSleep: 30,
  affinityMatchLabelKeys: 31,
  trafficDistribution: 31,
  preferSameZone: 34,
  podLevelResources: 34,
} as const satisfies Record<string, MinorVersion>;
