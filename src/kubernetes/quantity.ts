import type { Quantity } from './types';

const QUANTITY = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d+))?$/;
const DECIMAL_EXPONENTS: Readonly<Record<string, number>> = {
  n: -9,
  u: -6,
  m: -3,
  k: 3,
  M: 6,
  G: 9,
  T: 12,
  P: 15,
  E: 18,
};
const MAX_LENGTH = 64;
const MAX_EXPONENT = 100;

/**
 * A quantity in whole units of 10^-scale, rounded away from zero as the scheduler does: scale 3 gives millicores, 0 bytes.
 * Undefined when it is not a quantity.
 */
export function parseQuantity(quantity: Quantity, scale = 0): number | undefined {
  const text = String(quantity).trim();
  const match = text.length <= MAX_LENGTH ? QUANTITY.exec(text) : null;
  if (match === null) return undefined;
  const [, sign, whole, fraction = '', binary, decimal, written] = match;
  if (whole + fraction === '' || Math.abs(Number(written ?? 0)) > MAX_EXPONENT) return undefined;

  const exponent = (decimal ? DECIMAL_EXPONENTS[decimal] : Number(written ?? 0)) + scale - fraction.length;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(binary ? 'KMGTPE'.indexOf(binary) + 1 : 0);
  const power = 10n ** BigInt(Math.abs(exponent));
  const value = Number(exponent >= 0 ? digits * power : (digits + power - 1n) / power);
  return sign === '-' && value > 0 ? -value : value;
}
