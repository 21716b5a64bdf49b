import type { App } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { otherVersionErrors, sharedKey } from '../../support/shared-keys';

const SYNTHESIS = sharedKey('synthesis');

interface Synthesis {
  /** What has been worked out since validation began. */
  results: Map<unknown, unknown>;

  /** `starting` and `writing` are inside `App.synth()` or `App.synthYaml()`, before and after its first validation began. */
  phase: 'idle' | 'starting' | 'writing';
}

/**
 * cdk8s has no hook for the start or end of a synth, and validates the whole app again for each chart.
 * Wrapping its two entry points lets the work be done once, however many charts there are.
 * jsii calls them on the prototype, past the wrappers. The work is then done for each chart, with the same result.
 */
function watch(app: IConstruct): Synthesis {
  const state: Synthesis = { results: new Map(), phase: 'idle' };
  Object.defineProperty(app, SYNTHESIS, { value: state });
  // The root is validated first.
  app.node.addValidation({
    validate: () => {
      if (state.phase === 'writing') return [];
      state.results = new Map();
      if (state.phase === 'starting') state.phase = 'writing';
      return otherVersionErrors(app);
    },
  });
  for (const method of ['synth', 'synthYaml'] as const) {
    const original: ((...args: unknown[]) => unknown) | undefined = (app as App)[method];
    if (original === undefined) continue;
    const value = (...args: unknown[]): unknown => {
      state.phase = 'starting';
      try {
        return original.apply(app, args);
      } finally {
        state.phase = 'idle';
      }
    };
    Object.defineProperty(app, method, { value, configurable: true, writable: true });
  }
  return state;
}

/** The first call for an app also has each synth refuse another version of the library. */
export function synthesisOf(scope: IConstruct): Synthesis {
  const app = scope.node.root;
  return Reflect.get(app, SYNTHESIS) ?? watch(app);
}

/**
 * Makes `compute` run once in each synth. Between synths the function gives the last one's result.
 * Functions made with the same `key` share one result. Call this in a constructor, before the synth begins.
 */
export function oncePerSynth<T>(scope: IConstruct, compute: (app: IConstruct) => T, key: unknown = compute): () => T {
  const state = synthesisOf(scope);
  return () => {
    if (!state.results.has(key)) state.results.set(key, compute(scope.node.root));
    return state.results.get(key) as T;
  };
}
