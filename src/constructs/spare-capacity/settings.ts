import type { IConstruct } from 'constructs';
import type { SpareCapacityProps } from './props';
import { cpuQuantity, sizeQuantity } from '../../policy/sizes';
import { dnsLabel, labels, objectName } from '../../policy/syntax';
import { isRecord } from '../../support/values';
import { refuse } from '../../validation/problems';
import { int32, type PropsOf, propsOf, readProp, refused } from '../../validation/props';
import { mapOf, nonEmptyText, type Shape, text, when } from '../../validation/shape';
import { constructOf, nonEmptyListOf } from '../construct-shapes';
import { PLACEMENT_FIELDS } from '../option-shapes';

function fieldsIn(app: IConstruct) {
  return {
    ...PLACEMENT_FIELDS,
    disruptionBudget: when<never>(
      (value) => isRecord(value) && value.enabled === false,
      'placeholders are there to give way; remove it',
    ),
    mustSurvive: refused('placeholders serve nothing; set it on the workloads instead'),
    workloads: nonEmptyListOf(constructOf(app), 'use an array of at least one workload, or leave it out'),
    zoneCount: int32(2),
    replicas: int32(0),
    cpu: cpuQuantity,
    memory: sizeQuantity,
    image: nonEmptyText,
    metadata: propsOf({ name: objectName, namespace: dnsLabel, labels, annotations: mapOf(text) }),
  } satisfies Record<keyof SpareCapacityProps, Shape>;
}

/** `SpareCapacityProps` as plain data. */
export type SpareSettings = PropsOf<ReturnType<typeof fieldsIn>>;

export function readSettings(self: IConstruct, props: unknown, subclassed: boolean, errors: string[]): SpareSettings {
  const settings = readProp(propsOf(fieldsIn(self.node.root), { closed: !subclassed }), props ?? {}, '', errors) ?? {};
  const isGiven = (name: keyof SpareCapacityProps): boolean => isRecord(props) && props[name] != null;
  if (isGiven('workloads')) {
    for (const name of (['replicas', 'cpu', 'memory'] as const).filter(isGiven)) {
      refuse(errors, name, settings[name], 'workloads decides the size of the room; remove one of the two');
    }
    return settings;
  }
  if (!isGiven('replicas') || !(isGiven('cpu') || isGiven('memory'))) {
    errors.push('The size of the room is missing: give workloads, or replicas with cpu and memory.');
  }
  if (isGiven('zoneCount')) {
    refuse(
      errors,
      'zoneCount',
      settings.zoneCount,
      'it only sizes the room for workloads; remove it, or give workloads',
    );
  }
  return settings;
}
