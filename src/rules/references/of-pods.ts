// What a pod template names.
import { mayComeFromElsewhere } from './elsewhere';
import type { Presence, Reference, ReferenceKind } from './reference';
import type { Catalog, Subject } from '../../inventory/catalog';
import { layoutOf } from '../../kinds';
import { valueAt } from '../../kinds/layout';
import { containersIn, digestOf, mountsOf, type Named, namedByPod } from '../../kubernetes/pod-references';
import type { PodSpec } from '../../kubernetes/types';
import { mappingsIn } from '../../support/values';
import type { RuleContext } from '../rule';

/** Kubernetes puts these into every namespace, and back when they are removed. */
const ALWAYS_THERE = ['ServiceAccount default', 'ConfigMap kube-root-ca.crt'];
const NAMED_KINDS = ['ServiceAccount', 'ConfigMap', 'Secret'] as const;

function podSpecOf({ object }: Subject): PodSpec | undefined {
  return valueAt<PodSpec>(object, layoutOf(object)?.podSpec);
}

/** Whether it is going to start a pod. A Job or a bare pod that was there before has started its own. */
function startsPods(subject: Subject, { before, autoscalers }: RuleContext): boolean {
  const { id, object } = subject;
  if (object.kind === 'Job' || object.kind === 'Pod') return before?.catalog.findById(id) === undefined;
  if (object.spec?.suspend === true || object.metadata?.ownerReferences?.length) return false;
  return object.spec?.replicas !== 0 || autoscalers.some(({ target }) => target === subject);
}

/** A dump has digests in place of names, which only the base's objects can be held against. */
function namedInDump({ object, namespace }: Subject, { before }: RuleContext): Named[] {
  if (object.uses === undefined || before === undefined) return [];
  return NAMED_KINDS.flatMap((kind) =>
    before.catalog
      .everything('', kind)
      .filter((each) => each.namespace === namespace && object.uses!.includes(digestOf({ kind, name: each.name })))
      .map(({ name }) => ({ kind, name, by: 'pod template' })),
  );
}

function presenceOf({ kind, name, key }: Named, namespace: string, catalog: Catalog): Presence {
  const found: any = catalog.find(kind, namespace, name)?.object;
  if (key === undefined) return found?.apiVersion === 'v1' ? 'found' : 'unlisted';
  if (found === undefined) return 'unknown';
  // Others may add entries to it.
  return [found.data, found.binaryData, found.stringData].some((data) => data?.[key] !== undefined)
    ? 'found'
    : 'unlisted';
}

export const objectsOfPods: ReferenceKind = (subject, context) => {
  const { namespace } = subject;
  const all = [...namedByPod(podSpecOf(subject)), ...namedInDump(subject, context)];
  if (all.length === 0 || !startsPods(subject, context)) return [];
  return all
    .filter(({ kind, name }) => !ALWAYS_THERE.includes(`${kind} ${name}`))
    .map((named): Reference => {
      const { kind, name, key, by } = named;
      const target = `${key === undefined ? '' : `key ${key} of `}${kind} ${name}`;
      return {
        target,
        by: `Its ${by}`,
        effect: 'no new pod can start',
        remedy: `See that ${target} exists for as long as a pod template names it.`,
        presenceIn(catalog) {
          const presence = presenceOf(named, namespace, catalog);
          const isGone = presence === 'unlisted' && key === undefined && catalog === context.catalog;
          return isGone && mayComeFromElsewhere({ kind, namespace, name }, context) ? 'unknown' : presence;
        },
      };
    });
};

/** The names that a container may mount. Undefined for a kind whose operator adds volumes of its own. */
function volumesOf(subject: Subject | undefined): string[] | undefined {
  const spec = subject && /^(apps|batch)\/|^v1$/.test(subject.object.apiVersion) ? podSpecOf(subject) : undefined;
  if (spec === undefined) return undefined;
  const claims = mappingsIn(subject!.object.spec.volumeClaimTemplates).map(({ metadata }) => metadata?.name);
  return [...(spec.volumes ?? []).map(({ name }) => name), ...claims];
}

export const volumesOfPods: ReferenceKind = (subject) => {
  const volumes = volumesOf(subject);
  if (volumes === undefined) return [];
  const refused = subject.object.kind === 'StatefulSet' ? 'its pods' : 'it';
  return containersIn(podSpecOf(subject)).flatMap((container) =>
    mountsOf(container).map((name): Reference => ({
      target: `volume ${name}`,
      by: `A mount of container ${container.name}`,
      effect: `the API server refuses ${refused}`,
      remedy: `Add a volume named ${name}, or correct the mount.`,
      presenceIn: () => (volumes.includes(name) ? 'found' : 'absent'),
    })),
  );
};

/** A liveness probe that cannot be run is ignored. These must succeed. */
const PROBES = ['startupProbe', 'readinessProbe'];

export const portsOfProbes: ReferenceKind = (subject) => {
  const presenceOfPort = (container: string, port: string | number, catalog: Catalog): Presence => {
    const owner = catalog.findById(subject.id);
    const same = containersIn(owner && podSpecOf(owner)).find(({ name }) => name === container);
    return typeof port === 'number' || mappingsIn(same?.ports).some(({ name }) => name === port) ? 'found' : 'absent';
  };
  return containersIn(podSpecOf(subject)).flatMap((container) =>
    PROBES.flatMap((probe): Reference | [] => {
      const given = (container[probe]?.httpGet ?? container[probe]?.tcpSocket)?.port;
      if (given === undefined) return [];
      const port = Number(given) || String(given);
      return {
        target: `port ${port} of container ${container.name}`,
        by: `Its ${probe}`,
        effect: 'no new pod becomes ready',
        remedy: `Give a port of container ${container.name} the name ${port}, or correct the probe.`,
        presenceIn: (catalog) => presenceOfPort(container.name, port, catalog),
      };
    }),
  );
};
