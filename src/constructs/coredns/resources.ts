import { parseQuantity } from '../../kubernetes/quantity';
import type { ResourceRequirements } from '../../kubernetes/types';
import { cpuFrom, sizeQuantity } from '../../policy/sizes';
import { propsOf } from '../../validation/props';
import { checked, refusal, type Shape } from '../../validation/shape';

function range(quantity: Shape<string>) {
  return checked(propsOf({ request: quantity, limit: quantity }), ({ request, limit }) => {
    if (request !== undefined && limit !== undefined && parseQuantity(request, 3)! > parseQuantity(limit, 3)!) {
      throw refusal(request, `the limit is ${limit}; lower the request, or raise the limit`, 'request');
    }
  });
}

/** cdk8s-plus's `ContainerResources`, with quantities as text. */
export const resourceRanges = propsOf({
  cpu: range(cpuFrom(0, 'use a Cpu, such as Cpu.millis(100)')),
  memory: range(sizeQuantity),
  ephemeralStorage: range(sizeQuantity),
});

export function resourceRequirements(
  memoryLimit: string,
  given: ReturnType<typeof resourceRanges> = {},
): ResourceRequirements {
  const { cpu = { request: '100m' }, memory = { request: '70Mi', limit: memoryLimit }, ephemeralStorage } = given;
  const side = (key: 'request' | 'limit'): Record<string, string> | undefined => {
    const entries = Object.entries({ cpu, memory, 'ephemeral-storage': ephemeralStorage }).filter(
      ([, each]) => each?.[key] !== undefined,
    );
    return entries.length > 0 ? Object.fromEntries(entries.map(([name, each]) => [name, each![key]!])) : undefined;
  };
  return { limits: side('limit'), requests: side('request') };
}
