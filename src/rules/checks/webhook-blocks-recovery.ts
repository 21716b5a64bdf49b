import type { Links } from '../../inventory/links';
import type { ClosedWebhook, Link } from '../../inventory/links/link';
import { isMirror, type Workload } from '../../inventory/workload';
import { webhooksOf } from '../../kubernetes/webhooks';
import { NAMESPACE_NAME_LABEL } from '../../kubernetes/well-known';
import { listed } from '../../support/words';
import { editOf, Size } from '../edits/edit';
import { Severity } from '../finding';
import type { Problem, Rule } from '../rule';

/** Something without which a webhook does not come back. Any one of the workloads is enough. */
interface Prerequisite {
  readonly workloads: readonly Workload[];

  /** Completes "the pods of …, which". */
  readonly role: string;
}

function roleOf({ kind, isDns, webhook }: Link): string | undefined {
  if (isDns) return 'it needs as cluster DNS';
  if (kind === 'admission') return `it needs for webhook ${webhook!.name} to admit its own`;
  return kind === 'need' ? 'it needs' : undefined;
}

/** The webhook's own pods, and all that those need, near or far. */
function prerequisitesOf(servers: readonly Workload[], links: Links): Prerequisite[] {
  const found = new Map<Workload, Prerequisite>();
  const add = (workloads: readonly Workload[], role: string | undefined): void => {
    if (role !== undefined && workloads.length > 0 && !found.has(workloads[0])) {
      found.set(workloads[0], { workloads, role });
    }
  };
  add(servers, 'serve it');
  // This also comes to the entries that are added meanwhile.
  for (const { workloads } of found.values()) {
    for (const workload of workloads) {
      for (const link of links.from(workload)) add(link.to.workloads, roleOf(link));
      for (const autoscaler of links.autoscalersFor(workload)) add(autoscaler.workloads, 'it needs for a new node');
      if (workload.spec.hostNetwork) continue;
      for (const agent of links.podNetwork) add([agent], 'it needs for the pod network');
    }
  }
  return [...found.values()];
}

function judge(webhook: ClosedWebhook, links: Links): Problem | undefined {
  const { configuration, written, name, service } = webhook;
  const servers = service?.workloads ?? [];
  // The kubelet starts a static pod without asking.
  if (servers.some(isMirror)) return undefined;
  const isCovered = (workload: Workload): boolean => links.from(workload).some((link) => link.webhook === webhook);
  const covered = prerequisitesOf(servers, links).filter(({ workloads }) => workloads.every(isCovered));
  const stuck = covered.flatMap(({ workloads }) => workloads);
  const subject = [configuration, ...[...servers, ...stuck].map((each) => each.subject)].find(
    ({ reported }) => reported,
  );
  if (covered.length === 0 || subject === undefined) return undefined;

  const pods = covered.slice(0, 4).map(({ workloads, role }) => `of ${workloads[0].subject.id}, which ${role}`);
  const areDown = covered[0].workloads === servers ? 'they are all down' : "they and the webhook's own are down";
  const values = [...new Set(stuck.map(({ namespace }) => namespace))];
  const namespaces = `${values.length > 1 ? 'namespaces' : 'namespace'} ${listed(values)}`;
  const index = webhooksOf(configuration.object).indexOf(written);
  const path = ['webhooks', index, 'namespaceSelector', 'matchExpressions', '-'];
  return {
    subject,
    message:
      `Webhook ${name} fails closed, and covers the pods ${pods.join(', and ')}. ` +
      `Once ${areDown}, the API server refuses their replacements, and every other pod that it covers.`,
    remedy: `Leave ${namespaces} out with a namespaceSelector on ${NAMESPACE_NAME_LABEL}, or set failurePolicy: Ignore.`,
    offer: () => ({
      edits: editOf(configuration, {
        words: `leave ${namespaces} out of the namespaceSelector of webhook ${name}`,
        size: Size.CONDITION,
        changes: [{ path, value: { key: NAMESPACE_NAME_LABEL, operator: 'NotIn', values } }],
      }),
    }),
  };
}

export const webhookBlocksRecovery: Rule = {
  id: 'webhook-blocks-recovery',
  severity: Severity.WARNING,
  summary: 'A webhook that fails closed covers the pods that serve it, or that those need.',
  check: ({ links }) => links.webhooks.flatMap((webhook) => judge(webhook, links) ?? []),
};
