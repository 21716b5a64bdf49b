import { parseQuantity } from '../../kubernetes/quantity';
import type { ResourceRequirements } from '../../kubernetes/types';
import { sizeQuantity } from '../../policy/sizes';
import { isRecord } from '../../support/values';
import { propsOf } from '../../validation/props';
import { checked, refusal, type Shape } from '../../validation/shape';

interface Range {
  readonly request?: string;
  readonly limit?: string;
}

const cpuQuantity: Shape<string> = (value) => {
  const amount = isRecord(value) ? value.amount : undefined;
  if (typeof amount === 'string' && (parseQuantity(amount, 3) ?? -1) >= 0) return amount;
  throw refusal(value, 'use a Cpu, such as Cpu.millis(100)');
};

function range(quantity: Shape<string>): Shape<Range> {
  return checked(propsOf({ request: quantity, limit: quantity }), ({ request, limit }) => {
    if (request !== undefined && limit !== undefined && parseQuantity(request, 3)! > parseQuantity(limit, 3)!) {
      throw refusal(request, `the limit is ${limit}; lower the request, or raise the limit`, 'request');
    }
  });
}

/** cdk8s-plus's `ContainerResources`, with quantities as text. */
export const resourceRanges = propsOf({
  cpu: range(cpuQuantity),
  memory: range(sizeQuantity),
  ephemeralStorage: range(sizeQuantity),
});

export function resourceRequirements(
  memoryLimit: string,
  given: ReturnType<typeof resourceRanges> = {},
): ResourceRequirements {
  const { cpu = { request: '100m' }, memory = { request: '70Mi', limit: memoryLimit }, ephemeralStorage } = given;
  const side = (key: keyof Range): Record<string, string> | undefined => {
    const entries = Object.entries({ cpu, memory, 'ephemeral-storage': ephemeralStorage }).filter(
      ([, each]) => each?.[key] !== undefined,
    );
    return entries.length > 0 ? Object.fromEntries(entries.map(([name, each]) => [name, each![key]!])) : undefined;
  };
  return { limits: side('limit'), requests: side('request') };
}
