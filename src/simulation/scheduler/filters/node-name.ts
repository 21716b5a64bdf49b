import type { FixedFilter } from './filter';
import type { PodSpec } from '../../../kubernetes/types';

export function nodeNameFilter({ nodeName }: PodSpec): FixedFilter {
  return {
    reads: nodeName,
    passes: ({ name }) => !nodeName || name === nodeName,
    explain: () => ({
      filter: 'node-name',
      state: `not ${nodeName}`,
      detail: 'the nodeName of its pods',
      remedy: 'Remove nodeName, and choose nodes with a nodeSelector.',
    }),
  };
}
