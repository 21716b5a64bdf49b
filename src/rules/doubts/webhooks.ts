// Webhooks of which the check cannot tell whether they hold up a workload's new pods.
import { type DoubtFinder, waitsForNewPods } from './doubt';
import type { ClosedWebhook } from '../../inventory/links/link';
import { membersOf } from '../../inventory/workload';
import { groupBy } from '../../support/collections';

/** Only an objective that waits for new pods can depend on one, and only if its loss can take the webhook down. */
export const doubtfulWebhook: DoubtFinder = ({ links, objectives, losses, results }) => {
  if (links.doubtful.length === 0) return () => undefined;
  const timed = [...objectives.byUnit].filter(([, own]) => own.some(waitsForNewPods));
  const names = new Set(timed.flatMap(([, own]) => own.filter(waitsForNewPods).map(({ loss }) => loss)));
  const mayGoDown = ({ service }: ClosedWebhook): boolean =>
    losses.some(
      (loss) =>
        names.has(loss.name) &&
        (service?.workloads ?? []).every((workload) => {
          const result = results.get(workload);
          return !result?.fullyScheduled || result.losses.get(loss)?.longestOutage.outageSeconds;
        }),
    );
  const waiting = links.withAllNeeded(timed.flatMap(([unit]) => membersOf(unit)));
  const unsure = new Set(links.webhooks.filter(mayGoDown));
  const held = groupBy(
    links.doubtful.filter(({ from, webhook }) => waiting.has(from) && unsure.has(webhook)),
    ({ from }) => from,
  );
  return (workload) => {
    const [first] = held.get(workload) ?? [];
    if (first === undefined) return undefined;
    return (
      `Webhook ${first.webhook.name} of ${first.webhook.configuration.id} fails closed and ${first.doubt}. ` +
      'It was taken to admit the pods that replace lost ones, and while it is down it may not.'
    );
  };
};
