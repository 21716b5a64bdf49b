import { REMOVED_APIS } from '../../kubernetes/removed-apis';
import { Severity } from '../finding';
import type { Rule } from '../rule';

export const apiRemoved: Rule = {
  id: 'api-removed',
  severity: Severity.ERROR,
  summary: 'An object has an apiVersion that the cluster no longer serves.',
  check({ catalog, version }) {
    if (version === undefined) return [];
    const gone = REMOVED_APIS.filter(({ removedIn }) => removedIn <= version);
    return catalog.subjects.flatMap((subject) => {
      const { apiVersion, kind } = subject.object;
      const api = gone.find((each) => each.apiVersion === apiVersion && each.kinds.includes(kind));
      if (api === undefined || subject.fromCluster) return [];
      return {
        subject,
        message: `Kubernetes 1.${version} refuses it: a ${kind} has not been served as ${apiVersion} since 1.${api.removedIn}.`,
        remedy: `Move it to apiVersion ${api.replacement}.`,
      };
    });
  },
};
