import { Lazy } from 'cdk8s';
import type { Construct } from 'constructs';
import type { PodDisruptionBudgetSpec } from '../../kubernetes/types';
import { CompanionObject } from '../cdk8s/own-object';

/** The construct id of the budget of one of our own workloads. */
export const BUDGET_ID = 'DisruptionBudget';

/** A PodDisruptionBudget of ours. Its spec is decided at synth. */
export class BudgetObject extends CompanionObject {
  public spec?: PodDisruptionBudgetSpec;

  public constructor(scope: Construct, id: string, name: string, namespace: string | undefined) {
    super(scope, id, {
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata: { name, namespace },
      spec: Lazy.any({ produce: () => this.spec }),
    });
  }

  public remove(): void {
    const { node } = this.node.scope!;
    if (node.tryFindChild(this.node.id) === this) node.tryRemoveChild(this.node.id);
  }
}
