import { Case } from './generate';

const AT_ONCE = 6;

function without(input: Case, path: (string | number)[], replacement?): Case {
  const copy = JSON.parse(JSON.stringify(input));
  const parent = path.slice(0, -1).reduce((value, key) => value[key], copy);
  if (replacement !== undefined) parent[path.at(-1)] = replacement;
  else if (Array.isArray(parent)) parent.splice(path.at(-1) as number, 1);
  else delete parent[path.at(-1)];
  return copy;
}

/** Cases that lack one thing of this one, the biggest cuts first. */
function smaller(input: Case): Case[] {
  const { nodes, objects } = input;
  const isWorkload = ({ spec }) => spec.template !== undefined;
  const cuts: Case[] = [];
  objects.forEach((object, i) => {
    if (!isWorkload(object) || objects.filter(isWorkload).length > 1) cuts.push(without(input, ['objects', i]));
  });
  nodes.forEach(({ metadata }, i) => {
    if (nodes.length > 1) {
      cuts.push({
        ...without(input, ['nodes', i]),
        objects: objects.filter(({ spec }) => spec.nodeName !== metadata.name),
      });
    }
  });
  objects.forEach(({ spec }, i) => {
    if (!spec.template) return;
    const pod = spec.template.spec;
    const cut = (...path) => cuts.push(without(input, ['objects', i, 'spec', 'template', 'spec', ...path]));
    for (const field of ['initContainers', 'nodeSelector']) if (pod[field]) cut(field);
    for (const field of ['affinity', 'tolerations', 'topologySpreadConstraints']) {
      for (const key of Object.keys(pod[field] ?? {})) cut(field, Array.isArray(pod[field]) ? Number(key) : key);
    }
    for (const field of ['ports', 'resources']) if (pod.containers[0][field]) cut('containers', 0, field);
    if (spec.replicas > 1) cuts.push(without(input, ['objects', i, 'spec', 'replicas'], spec.replicas - 1));
  });
  return cuts;
}

/** Cuts a case down for as long as `stillFails` holds for what is left. */
export async function shrink(input: Case, stillFails: (candidate: Case) => Promise<boolean>): Promise<Case> {
  let current = input;
  // After a cut the search goes on from where it was. What it passed over gets its turn in the next round.
  for (let from = 0; from < smaller(current).length;) {
    const batch = smaller(current).slice(from, from + AT_ONCE);
    const first = (await Promise.all(batch.map(stillFails))).indexOf(true);
    if (first >= 0) current = batch[first];
    from += first >= 0 ? first : batch.length;
  }
  return current === input ? input : shrink(current, stillFails);
}
