import { Size, SizeRoundingBehavior } from 'cdk8s';
import { parseQuantity } from '../kubernetes/quantity';
import { isRecord } from '../support/values';
import { refusal, type Shape } from '../validation/shape';

const BINARY_UNITS = [
  ['Ti', 2 ** 30],
  ['Gi', 2 ** 20],
  ['Mi', 2 ** 10],
  ['Ki', 1],
] as const;

export function binaryQuantity(kibibytes: number): string {
  const [suffix, unit] = BINARY_UNITS.find(([, size]) => kibibytes % size === 0)!;
  return `${kibibytes / unit}${suffix}`;
}

/** A `Size`, spelt as the API server stores it, so that applying it again changes nothing. */
export const sizeQuantity: Shape<string> = (value) => {
  const isSize = isRecord(value) && typeof value.toKibibytes === 'function';
  const kibibytes = isSize
    ? Math.ceil((value as unknown as Size).toKibibytes({ rounding: SizeRoundingBehavior.NONE }))
    : 0;
  if (!Number.isSafeInteger(kibibytes) || kibibytes <= 0) {
    throw refusal(value, 'use a Size above zero, such as Size.gibibytes(10)');
  }
  return binaryQuantity(kibibytes);
};

/** A cdk8s-plus `Cpu` of at least so many millicores. */
export function cpuFrom(least: number, fix: string): Shape<string> {
  return (value) => {
    const amount = isRecord(value) ? value.amount : undefined;
    if (typeof amount === 'string' && (parseQuantity(amount, 3) ?? -1) >= least) return amount;
    throw refusal(value, fix);
  };
}

export const cpuQuantity = cpuFrom(1, 'use a Cpu above zero, such as Cpu.millis(500)');
