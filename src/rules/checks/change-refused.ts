import { formatSelector } from '../../kubernetes/selectors';
import type { KubeObject } from '../../kubernetes/types';
import { listed } from '../../support/words';
import { Severity } from '../finding';
import { CLAIM_SIZE, STRATEGY_TYPE } from '../immutable-fields';
import { type Advice, problemsOf, type Rule } from '../rule';
import { type Update, updatesIn } from '../updates';

function remedyFor({ kind }: KubeObject, fields: readonly string[]): string {
  const undo = `Put ${fields.length === 1 ? 'the field' : 'the fields'} back as before`;
  if (kind === 'StatefulSet') {
    return `${undo}, or delete the StatefulSet with --cascade=orphan just before the apply, which keeps its pods and claims.`;
  }
  if (kind === 'Job' || kind === 'Pod') return `Give the ${kind} a new name, or delete it before the apply.`;
  if (kind === 'PersistentVolumeClaim') return `${undo}, or make a claim of another name and copy the data to it.`;
  return `${undo}, or give the ${kind} a new name, so that it is made beside the old one.`;
}

function judge({ versions, refused: fields, remadeBy }: Update): Advice | undefined {
  if (fields.length === 0 || remadeBy !== undefined) return undefined;
  if (fields.join() === STRATEGY_TYPE) {
    return {
      message:
        'The API server refuses Recreate, since a server-side apply leaves the rollingUpdate that it did not set.',
      remedy: 'Write out the present strategy.rollingUpdate in one change, and replace it with Recreate in the next.',
    };
  }
  const { wanted, live, base } = versions;
  const [from, to] = [(live ?? base)!, wanted].map(
    ({ spec }) => fields.includes('spec.selector') && spec?.selector && formatSelector(spec.selector),
  );
  const verb = fields.join() === CLAIM_SIZE ? 'shrink' : 'change';
  const selectors = from && to ? ` It selects ${from}, and would select ${to}.` : '';
  return {
    message: `The API server refuses the apply, since ${listed(fields)} cannot ${verb}.${selectors}`,
    remedy: remedyFor(wanted, fields),
  };
}

export const changeRefused: Rule = {
  id: 'change-refused',
  severity: Severity.ERROR,
  impact: 'missing-pods',
  summary: 'The API server would refuse the apply, since a field cannot change.',
  differsByMessage: true,
  check: (context) => problemsOf(updatesIn(context), judge),
};
