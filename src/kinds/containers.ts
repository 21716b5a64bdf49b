import type { Container } from '../kubernetes/types';

/** Stands for a readiness probe that an operator writes. What it probes has no bearing on placement. */
export const OPERATOR_PROBE = {};

/** An operator's own container among the user's. One of the same name patches it, and the rest are added. */
export function withOperatorContainer(own: Container, written: readonly Container[] | undefined): Container[] {
  const patch = written?.find(({ name }) => name === own.name);
  const resources = {
    requests: { ...own.resources?.requests, ...patch?.resources?.requests },
    limits: { ...own.resources?.limits, ...patch?.resources?.limits },
  };
  const ports = own.ports && [...own.ports, ...(patch?.ports ?? [])];
  return [
    { ...own, ...patch, resources, ...(ports && { ports }) },
    ...(written ?? []).filter((container) => container !== patch),
  ];
}
