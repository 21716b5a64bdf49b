import { parseQuantity } from '../../kubernetes/quantity';
import type { ResourceRequirements } from '../../kubernetes/types';
import { sizeQuantity } from '../../policy/sizes';
import { isRecord, Reader, refine, refuse, struct } from '../../validation/readers';

interface Range {
  readonly request?: string;
  readonly limit?: string;
}

const cpuQuantity: Reader<string> = (value, prop, errors) => {
  const amount = isRecord(value) ? value.amount : undefined;
  const valid = typeof amount === 'string' && (parseQuantity(amount, 3) ?? -1) >= 0;
  return valid ? amount : refuse(errors, prop, value, 'use a Cpu, such as Cpu.millis(100)');
};

function range(quantity: Reader<string>): Reader<Range> {
  return refine(struct({ request: quantity, limit: quantity }), (read, prop, errors) => {
    const { request, limit } = read;
    const inverted =
      request !== undefined && limit !== undefined && parseQuantity(request, 3)! > parseQuantity(limit, 3)!;
    return inverted
      ? refuse(errors, `${prop}.request`, request, `the limit is ${limit}; lower the request, or raise the limit`)
      : read;
  });
}

/** cdk8s-plus's `ContainerResources`, with quantities as text. */
export const resourceRanges = struct({
  cpu: range(cpuQuantity),
  memory: range(sizeQuantity),
  ephemeralStorage: range(sizeQuantity),
});

export function resourceRequirements(given: ReturnType<typeof resourceRanges> = {}): ResourceRequirements {
  const { cpu = { request: '100m' }, memory = { request: '70Mi', limit: '170Mi' }, ephemeralStorage } = given;
  const side = (key: keyof Range): Record<string, string> | undefined => {
    const entries = Object.entries({ cpu, memory, 'ephemeral-storage': ephemeralStorage }).filter(
      ([, each]) => each?.[key] !== undefined,
    );
    return entries.length > 0 ? Object.fromEntries(entries.map(([name, each]) => [name, each![key]!])) : undefined;
  };
  return { limits: side('limit'), requests: side('request') };
}
