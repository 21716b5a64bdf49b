// What traffic passes on its way: from an Ingress or a route to a Service, and from there to a pod's port.
import { mayComeFromElsewhere } from './elsewhere';
import type { Presence, Reference, ReferenceKind } from './reference';
import type { Catalog, Subject } from '../../inventory/catalog';
import { type PodSet, podSetsOf } from '../../kinds';
import { apiGroupOf } from '../../kinds/kind-info';
import { containersIn } from '../../kubernetes/pod-references';
import { hasLabels } from '../../kubernetes/selectors';
import type { Labels } from '../../kubernetes/types';
import { cached, groupBy } from '../../support/collections';
import { mappingsIn } from '../../support/values';
import type { RuleContext } from '../rule';

interface Template {
  readonly subject: Subject;
  readonly set: PodSet;
}

const templatesByCatalog = new WeakMap<Catalog, Map<string, Template[]>>();

function selectedIn(catalog: Catalog, namespace: string, selector: Labels): Template[] {
  const templatesOf = (subject: Subject): Template[] =>
    subject.object.kind === 'ReplicaSet' && subject.fromCluster
      ? []
      : (podSetsOf(subject.object, catalog.siblingsIn(subject.namespace)) ?? []).map((set) => ({ subject, set }));
  const all = cached(templatesByCatalog, catalog, () =>
    groupBy(catalog.everySubject.flatMap(templatesOf), ({ subject }) => subject.namespace),
  );
  return (all.get(namespace) ?? []).filter(({ set }) => hasLabels(set.template.metadata?.labels ?? {}, selector));
}

/** An operator adds ports of its own, and a dump may have dropped the names. */
function presenceOfPort(name: string, selected: readonly Template[]): Presence {
  const ports = selected.flatMap(({ set }) =>
    containersIn(set.template.spec).flatMap((each) => mappingsIn(each.ports)),
  );
  if (ports.some((port) => port.name === name)) return 'found';
  const isKnown = ({ subject, set }: Template): boolean => !subject.fromCluster && !set.completedByOperator;
  return selected.length > 0 && selected.every(isKnown) ? 'absent' : 'unknown';
}

function doubtOnPorts(selected: readonly Template[], { workloads }: RuleContext): string | undefined {
  const isInjected = workloads.some(
    ({ subject, spec, set }) =>
      selected.some((each) => each.subject === subject) &&
      containersIn(spec).length > containersIn(set.template.spec).length,
  );
  return isInjected ? 'A container that a webhook adds may have it.' : undefined;
}

export const portsOfServices: ReferenceKind = ({ object: { apiVersion, kind, spec }, namespace }, context) => {
  if (kind !== 'Service' || apiVersion !== 'v1' || spec?.type === 'ExternalName') return [];
  const selector: Labels = spec?.selector ?? {};
  if (Object.keys(selector).length === 0) return [];
  return mappingsIn(spec.ports).flatMap(({ name = '', port, targetPort = port }): Reference | [] => {
    if (targetPort === undefined) return [];
    const isNamed = typeof targetPort === 'string' && targetPort !== '';
    return {
      target: `port ${targetPort} of its pods`,
      by: 'A targetPort',
      effect: `its port ${port} has no endpoints`,
      remedy: `Give a container port of its pods the name ${targetPort}, or correct the targetPort.`,
      isMinor: /metrics/.test(`${name} ${targetPort}`),
      doubt: () => doubtOnPorts(selectedIn(context.catalog, namespace, selector), context),
      presenceIn: (catalog) =>
        isNamed ? presenceOfPort(targetPort, selectedIn(catalog, namespace, selector)) : 'found',
    };
  });
};

interface Backend {
  readonly name?: unknown;
  readonly namespace?: string;
  readonly port?: string | number;
}

/** AWS's load balancer controller reads such a backend from an annotation of that name. */
const NO_SERVICE = 'use-annotation';

function backendsOfIngress(spec: any): Backend[] {
  const paths = mappingsIn(spec?.rules).flatMap(({ http }) => mappingsIn(http?.paths));
  return [spec?.defaultBackend, ...paths.map(({ backend }) => backend)]
    .map((backend) => backend?.service)
    .map((service) => ({ name: service?.name, port: service?.port?.name ?? service?.port?.number }))
    .filter(({ port }) => port !== NO_SERVICE);
}

/** One of weight 0 gets no traffic. */
function backendsOfRoute(spec: any): Backend[] {
  return mappingsIn(spec?.rules)
    .flatMap(({ backendRefs }) => mappingsIn(backendRefs))
    .filter(({ group = '', kind = 'Service', weight }) => group === '' && kind === 'Service' && weight !== 0);
}

function backendsOf({ object }: Subject): Backend[] {
  const group = apiGroupOf(object);
  if (group === 'networking.k8s.io' && object.kind === 'Ingress') return backendsOfIngress(object.spec);
  return group === 'gateway.networking.k8s.io' && object.kind.endsWith('Route') ? backendsOfRoute(object.spec) : [];
}

/** Some controllers also take a `targetPort` for the port. */
function presenceOfServicePort(service: Subject | undefined, wanted: string | number): Presence {
  const ports = mappingsIn(service?.object.spec?.ports);
  if (ports.some(({ name, port, targetPort }) => [name, port, targetPort].includes(wanted))) return 'found';
  const isKnown = ports.length > 0 && ports.every(({ port }) => port !== undefined);
  return isKnown && service!.object.spec.type !== 'ExternalName' ? 'absent' : 'unknown';
}

function referencesTo(name: string, namespace: string, port: Backend['port'], context: RuleContext): Reference[] {
  const common = { by: 'A backend', effect: 'the requests that it routes there fail' };
  const serviceIn = (catalog: Catalog): Subject | undefined => catalog.find('Service', namespace, name);
  const isDumped = (each: Subject): boolean => each.namespace === namespace && each.live !== undefined;
  const toService: Reference = {
    ...common,
    target: `Service ${namespace}/${name}`,
    remedy: `See that Service ${name} exists, or correct the backend.`,
    presenceIn(catalog) {
      if (serviceIn(catalog) !== undefined) return 'found';
      if (mayComeFromElsewhere({ kind: 'Service', namespace, name }, context)) return 'unknown';
      return context.before?.catalog.everything('', 'Service').some(isDumped) ? 'absent' : 'unlisted';
    },
  };
  if (port === undefined) return [toService];
  const toPort: Reference = {
    ...common,
    target: `port ${port} of ${toService.target}`,
    remedy: `Keep port ${port} on Service ${name}, or correct the backend.`,
    presenceIn: (catalog) => presenceOfServicePort(serviceIn(catalog), port),
  };
  return [toService, toPort];
}

export const backends: ReferenceKind = (subject, context) =>
  backendsOf(subject).flatMap(({ name, namespace = subject.namespace, port }) =>
    typeof name === 'string' ? referencesTo(name, namespace, port, context) : [],
  );
