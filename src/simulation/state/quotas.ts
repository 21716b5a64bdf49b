import type { Pod, PodClass } from './pods';
import type { QuotaCharge, QuotaLimit } from '../../inventory/admission/quotas';
import type { Explanation } from '../../inventory/explanation';
import { formatAmount } from '../../kubernetes/phrases';

/** What the pods use of each quota. */
export class QuotaUsage {
  /** Grows whenever a pod stops counting. */
  public releases = 0;
  private readonly used = new Map<QuotaLimit, number>();

  public usedOf(limit: QuotaLimit): number {
    return this.used.get(limit) ?? 0;
  }

  /** The first limit that one more pod of a class would go over. */
  public exceededBy({ charges }: PodClass): QuotaCharge | undefined {
    return charges.length === 0
      ? undefined
      : charges.find(({ limit, amount }) => this.usedOf(limit) + amount > limit.hard);
  }

  public charge(pod: Pod): void {
    pod.charged = true;
    for (const { limit, amount } of pod.podClass.charges) this.used.set(limit, this.usedOf(limit) + amount);
  }

  public release(pod: Pod): void {
    if (!pod.charged) return;
    pod.charged = false;
    for (const { limit, amount } of pod.podClass.charges) {
      this.used.set(limit, this.usedOf(limit) - amount);
      this.releases++;
    }
  }

  public explain({ limit, amount }: QuotaCharge): Explanation {
    const format = (value: number): string => formatAmount(limit.resource, value);
    return {
      cause:
        `ResourceQuota ${limit.quota.name} limits ${limit.name} to ${format(limit.hard)}, ` +
        `${format(this.usedOf(limit))} is in use, and a pod needs ${format(amount)}`,
      remedy: `Raise ${limit.name} in ResourceQuota ${limit.quota.name}.`,
    };
  }
}
