import { ApiObject, type ApiObjectProps } from 'cdk8s';
import type { Construct } from 'constructs';
import { markOurs } from './api-objects';
import { keepText } from './yaml-text';
import { isClusterScoped } from '../../kubernetes/objects';

/** An object that a construct writes by itself. */
export class OwnObject extends ApiObject {
  public constructor(scope: Construct, id: string, props: ApiObjectProps) {
    super(scope, id, props);
    markOurs(this);
  }

  public toJson(): unknown {
    const json = super.toJson();
    // cdk8s gives every object the chart's namespace.
    if (isClusterScoped(this.kind)) delete json.metadata.namespace;
    return keepText(json);
  }
}

/** One that follows its workload, also where that has no namespace and the chart has one. */
export class CompanionObject extends OwnObject {
  public readonly namespace?: string;

  public constructor(scope: Construct, id: string, props: ApiObjectProps) {
    super(scope, id, props);
    this.namespace = props.metadata?.namespace;
  }

  public toJson(): unknown {
    const json = super.toJson() as { metadata: { namespace?: string } };
    if (this.namespace === undefined && json.metadata.namespace === this.chart.namespace) {
      delete json.metadata.namespace;
    }
    return json;
  }
}
