// Whether drills fail on a real control plane as often as the findings' odds say.
import type { Recording } from './case';
import type { Analysis } from '../../../src/analysis/result';
import { sumOf } from '../../../src/support/collections';

/** One workload's rollout or drain: the odds that the check gave for its failure, and whether it failed. */
export interface Forecast {
  readonly odds: number;
  readonly failed: boolean;
}

const RULES = { rollout: 'rollout-stuck', drain: 'drain-blocked' };

const BANDS: Record<string, (odds: number) => boolean> = {
  'up to 0.1': (odds) => odds <= 0.1,
  '0.1 to 0.4': (odds) => odds > 0.1 && odds <= 0.4,
  '0.4 to 0.7': (odds) => odds > 0.4 && odds <= 0.7,
  '0.7 to 1': (odds) => odds > 0.7 && odds < 1,
  '1': (odds) => odds === 1,
};

export function forecastsOf({ drill, observed }: Recording, { findings }: Analysis): Forecast[] {
  return findings
    .filter(
      ({ rule, object, odds }) => rule === RULES[drill.name] && odds !== undefined && observed[object]?.[drill.name],
    )
    .map(({ object, odds }) => ({ odds, failed: observed[object][drill.name] !== 'completes' }));
}

export function formatCalibration(forecasts: Forecast[]): string {
  const lines = Object.entries(BANDS).map(([band, holds]) => {
    const some = forecasts.filter(({ odds }) => holds(odds));
    const expected = sumOf(some, ({ odds }) => odds).toFixed(1);
    const failures = some.filter(({ failed }) => failed).length;
    return `odds ${band}: ${some.length} findings, ${expected} failures expected, ${failures} seen`;
  });
  return lines.join('\n');
}
