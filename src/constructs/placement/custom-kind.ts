import { WorkloadBehavior } from './props';
import { KindInfo, nameOf } from '../../kinds/kind-info';
import { Layout, Path, placementFieldsUnder, podTemplateAt, templateOf, valueAt } from '../../kinds/layout';
import type { KubeObject, Labels, LabelSelector } from '../../kubernetes/types';
import { labelKey, objectName, selectorLabelsWith } from '../../policy/syntax';
import { isMapping } from '../../support/values';
import { enumOf, type PropsOf, propsOf } from '../../validation/props';
import { flag, refine, refusal, type Shape, when } from '../../validation/shape';

const NAME = /\{name\}/g;

const path: Shape<Path> = refine(
  when<string>(
    (value) => typeof value === 'string' && /^(?!.*__proto__)[A-Za-z][\w-]*(\.[\w-]+)*$/.test(value),
    'use keys joined by dots, such as spec.template.spec',
  ),
  (value) => value.split('.'),
);

const apiGroup: Shape<string> = (value, written) => {
  if (typeof value === 'string' && value.includes('/')) {
    throw refusal(value, `leave out the version: ${value.split('/')[0]}`);
  }
  return value === '' ? value : objectName(value, written);
};

const FIELDS = {
  apiGroup,
  kind: when<string>(
    (value) => typeof value === 'string' && /^[A-Z][A-Za-z0-9]*$/.test(value),
    'use the kind as the objects spell it, such as CloneSet',
  ),
  behavior: enumOf('WorkloadBehavior', WorkloadBehavior),
  podSpecPath: path,
  fieldPaths: propsOf({
    nodeSelector: path,
    tolerations: path,
    affinity: path,
    topologySpreadConstraints: path,
    priorityClassName: path,
  }),
  selectorPath: path,
  selectorLabels: selectorLabelsWith(NAME),
  replicasPath: path,
  revisionLabel: labelKey,
  operatorBudget: flag,
};

type Description = PropsOf<typeof FIELDS>;

const EXCLUSIVE = [
  ['podSpecPath', 'fieldPaths'],
  ['selectorPath', 'selectorLabels'],
] as const;

/** A `WorkloadKind` as a target. */
export interface CustomKind extends KindInfo {
  /** The same text for two that behave the same. */
  readonly description: string;
}

export const customKind: Shape<CustomKind | undefined> = refine(
  propsOf(FIELDS, { required: ['apiGroup', 'kind'] }),
  (description, fault) => {
    for (const [one, other] of EXCLUSIVE) {
      if (description[one] && description[other]) {
        fault(refusal(description[one].join('.'), `set ${one} or ${other}, not both`, one));
      }
    }
    const {
      apiGroup: group,
      kind,
      behavior = WorkloadBehavior.DEPLOYMENT,
      revisionLabel,
      operatorBudget = false,
    } = description;
    if (group === undefined || kind === undefined) return undefined;
    const layout = layoutOf(description);
    return {
      group,
      kind,
      layout,
      description: JSON.stringify(description),
      unscalable: behavior === WorkloadBehavior.JOB || behavior === WorkloadBehavior.DAEMON_SET,
      hasOperatorBudget: () => operatorBudget,
      podSets(object) {
        const selector = selectorOf(object, layout, description.selectorLabels);
        const template = templateOf(object, layout, selector.matchLabels);
        return [
          {
            name: nameOf(object),
            controller: behavior,
            replicas: valueAt(object, layout.replicas),
            selector,
            template,
            revisionLabel,
          },
        ];
      },
    };
  },
);

function layoutOf({
  podSpecPath = ['spec', 'template', 'spec'],
  fieldPaths,
  selectorPath,
  selectorLabels,
  replicasPath,
}: Description): Layout {
  const common = {
    selector: selectorLabels ? undefined : (selectorPath ?? ['spec', 'selector']),
    replicas: replicasPath ?? ['spec', 'replicas'],
  };
  if (fieldPaths === undefined) {
    const isInTemplate = podSpecPath.length > 1 && podSpecPath.at(-1) === 'spec';
    if (isInTemplate) return { ...common, ...podTemplateAt(podSpecPath.slice(0, -1)) };
    return { ...common, ...placementFieldsUnder(podSpecPath), podSpec: podSpecPath };
  }
  const { affinity, ...fields } = fieldPaths;
  return {
    ...common,
    ...fields,
    ...(affinity && { nodeAffinity: [...affinity, 'nodeAffinity'], podAntiAffinity: [...affinity, 'podAntiAffinity'] }),
  };
}

function selectorOf(object: KubeObject, layout: Layout, labels: Labels | undefined): LabelSelector {
  if (labels !== undefined) {
    return {
      matchLabels: Object.fromEntries(
        Object.entries(labels).map(([key, value]) => [key, value.replace(NAME, () => nameOf(object))]),
      ),
    };
  }
  const written = valueAt(object, layout.selector);
  if (!isMapping(written)) return {};
  return isMapping(written.matchLabels) || Array.isArray(written.matchExpressions)
    ? written
    : { matchLabels: written as Labels };
}
