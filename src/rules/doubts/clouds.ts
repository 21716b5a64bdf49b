// What a service that starts nodes on demand decides by itself. kubernetes/providers.ts names the sources.
import type { DoubtFinder } from './doubt';
import { isDrained } from '../../inventory/drain-plan';
import { isPresent } from '../../inventory/node-info';
import { isOnFargate } from '../../inventory/nodes/on-demand';
import { hasReplicas, isDaemon, type Workload } from '../../inventory/workload';
import { valueAt } from '../../kinds/layout';
import { mayUseNode, selectsNode } from '../../kubernetes/node-selection';
import { amountOf, containersOf, podRequestsOf } from '../../kubernetes/pod-requests';
import { AUTOPILOT, FARGATE, type Provider } from '../../kubernetes/providers';
import type { PodSpec } from '../../kubernetes/types';
import { cloudZoneOf } from '../../kubernetes/zones';
import type { RuleContext } from '../rule';

/** Fargate's largest pod has 16 CPUs and 120 GB. The other services' limits depend on settings that no dump shows. */
const LARGE = { cpu: 16_000, memory: 110 * 2 ** 30 };

/** Autopilot's admission refuses a required anti-affinity below this, and gives a pod without a request as much. */
const MIN_CPU_APART = 500;

/** The service that alone can give a workload its nodes. */
function providerFor({ spec }: Workload, { nodes, pools }: RuleContext): Provider | undefined {
  if (!pools.groups.some(({ provider }) => provider !== undefined)) return undefined;
  const usable = nodes.filter((node) => node.replaces === undefined && mayUseNode(spec, node));
  return usable.every(({ provider }) => provider !== undefined) ? usable[0]?.provider : undefined;
}

function usesHost(spec: PodSpec): boolean {
  return (
    spec.hostNetwork === true ||
    containersOf(spec).some(
      (each) => valueAt(each, ['securityContext', 'privileged']) || each.ports?.some(({ hostPort }) => hostPort),
    )
  );
}

/** What the pods ask for that no node of the service shows it to give. It completes "Its pods". */
function unusualIn(workload: Workload, provider: Provider, context: RuleContext): string | undefined {
  const { spec } = workload;
  const { cpu, memory, others } = podRequestsOf(spec);
  const own = context.nodes.filter((node) => isPresent(node) && node.provider === provider);
  if (own.length === 0) return undefined;
  const isShown = (name: string, amount: number): boolean =>
    provider !== FARGATE && own.some(({ allocatable }) => amountOf(name, allocatable[name]) >= amount);
  const device = [...others].find(([name, amount]) => name.includes('/') && amount > 0 && !isShown(name, amount));
  const isApart = spec.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.length;
  const claims = [...workload.sharedClaims, ...workload.memberClaims(0)];
  if (!own.some((node) => selectsNode(spec, node))) {
    return 'select labels that no node has';
  }
  if (device !== undefined) return `ask for ${device[0]}`;
  if (cpu > LARGE.cpu && !isShown('cpu', cpu)) return 'ask for more than 16 CPUs';
  if (memory > LARGE.memory && !isShown('memory', memory)) return 'ask for more than 110 GiB of memory';
  if (provider.isSandboxed && usesHost(spec)) return "are privileged, or use the host's network or ports";
  if (provider === FARGATE && claims.some(({ sharing }) => sharing !== 'many')) return 'mount a disk';
  return provider === AUTOPILOT && isApart && cpu > 0 && cpu < MIN_CPU_APART
    ? 'have a required anti-affinity and less than 500m of CPU'
    : undefined;
}

export const refusedByService: DoubtFinder = (context) => (workload) => {
  // A pod that runs has been accepted.
  const isAccepted = workload.live.some(({ upToDate, nodeName }) => upToDate && nodeName !== undefined);
  // The model grants all that a service might, so pods that it cannot place get their own finding.
  const isPlaced = context.results.get(workload)!.fullyScheduled;
  const provider = isAccepted || !isPlaced || isDaemon(workload) ? undefined : providerFor(workload, context);
  const unusual = provider && unusualIn(workload, provider, context);
  if (unusual === undefined) return undefined;
  return `Its pods ${unusual}. ${provider!.name} may refuse such pods, or start no node for them. Try one there, then check on a new dump.`;
};

export const zonesOfService: DoubtFinder = (context) => {
  const seen = new Set(context.nodes.filter(isPresent).map(cloudZoneOf));
  return (workload) => {
    if (!hasReplicas(workload)) return undefined;
    if (isOnFargate(workload)) {
      return 'Fargate chooses the zone of each pod among the subnets of its profile, which no dump shows, and promises no even spread.';
    }
    const provider = providerFor(workload, context);
    if (provider === undefined || seen.size >= provider.zones) return undefined;
    return `${provider.name} was taken to have a zone that none of its nodes shows.`;
  };
};

export const undrainedNodes: DoubtFinder =
  ({ results, drain }) =>
  (workload) => {
    const nodes = drain.selector === undefined ? results.get(workload)!.start.nodes : [];
    const provider = nodes.find((node) => node.provider !== undefined && !isDrained(node, drain))?.provider;
    if (provider === undefined || !hasReplicas(workload)) return undefined;
    return `Nobody drains the nodes of ${provider.name} in turn, and how that service moves pods is not modelled. To drain them all the same, name them with --drain-selector.`;
  };
