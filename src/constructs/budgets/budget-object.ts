import { ApiObject, Lazy } from 'cdk8s';
import type { Construct } from 'constructs';
import type { PodDisruptionBudgetSpec } from '../../kubernetes/types';
import { markOurs } from '../cdk8s/api-objects';
import { keepText } from '../cdk8s/yaml-text';

/** The construct id of the budget of one of our own workloads. */
export const BUDGET_ID = 'DisruptionBudget';

/** A PodDisruptionBudget of ours. Its spec is decided at synth. */
export class BudgetObject extends ApiObject {
  public spec?: PodDisruptionBudgetSpec;

  public constructor(
    scope: Construct,
    id: string,
    name: string,
    private readonly namespace: string | undefined,
  ) {
    super(scope, id, {
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata: { name, namespace },
      spec: Lazy.any({ produce: () => this.spec }),
    });
    markOurs(this);
  }

  public isNamed(name: string, namespace: string | undefined): boolean {
    return this.name === name && this.namespace === namespace;
  }

  public remove(): void {
    const { node } = this.node.scope!;
    if (node.tryFindChild(this.node.id) === this) node.tryRemoveChild(this.node.id);
  }

  public toJson(): unknown {
    const json = super.toJson();
    // The budget follows its workload, also where that has no namespace and the chart has one.
    if (this.namespace === undefined && json.metadata.namespace === this.chart.namespace) {
      delete json.metadata.namespace;
    }
    return keepText(json);
  }
}
