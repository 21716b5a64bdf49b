// Gets the fixes for plain data, and carries one out as a user would: with another library's JSON Patch.
import { JsonPatch } from 'cdk8s';
import { analyze } from '../../src/analysis';
import { searchFixes } from '../../src/fixes';
import { adviceWithoutFix, fixOf, planInWords } from '../../src/fixes/describe';
import type { Fix } from '../../src/fixes/fix';
import { namespaceOf, objectId } from '../../src/kubernetes/objects';
import { HOST, inputOf } from '../rules/fixtures';

export function findingsWithFixes(nodes, objects, more = {}, wanted = (_finding) => true) {
  return fixesIn(inputOf(nodes, objects, more), wanted);
}

export function fixesIn(input, wanted = (_finding) => true) {
  const base = { input, analysis: analyze(input) };
  const targets = base.analysis.findings.filter(wanted);
  const results = searchFixes(base, targets);
  return targets.map((finding) => {
    const plan = results.get(finding)?.plan;
    const remedy = plan ? planInWords(plan, finding, base) : adviceWithoutFix(finding, results.get(finding)!);
    return { ...finding, remedy, fix: plan && fixOf(plan, base) };
  });
}

const idOf = (object) => objectId(object.kind, namespaceOf(object, 'default'), object.metadata.name);

export function applyFix({ nodes, objects }, fix: Fix): { nodes: any[]; objects: any[] } {
  const patched = (object) => {
    const { patch = [] } = fix.patches.find((each) => each.object === idOf(object)) ?? {};
    const operations = patch.map(({ op, path, value }) => JsonPatch[op](path, structuredClone(value)));
    return JsonPatch.apply(JSON.parse(JSON.stringify(object)), ...operations);
  };
  const added = fix.addNodes.flatMap(({ like, count }) =>
    Array.from({ length: count }, (_, index) => {
      const copy = JSON.parse(JSON.stringify(nodes.find(({ metadata }) => metadata.name === like)));
      copy.metadata.name = copy.metadata.labels[HOST] = `${like}-new-${index + 1}`;
      return copy;
    }),
  );
  return { nodes: [...nodes, ...added], objects: [...objects.map(patched), ...fix.create] };
}
