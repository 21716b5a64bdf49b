import { apiGroupOf } from './kind-info';
import type { KubeObject } from '../kubernetes/types';
import { isMapping } from '../support/values';

/** Their objects run no pods, though some describe, match or patch pod templates. */
const PODLESS_GROUPS =
  /^(policy|autoscaling)$|(^|\.)((apiextensions|admissionregistration|authorization|networking)\.k8s\.io|kyverno\.io|gatekeeper\.sh)$/;
const CORE_KINDS_WITH_PODS = new Set(['Pod', 'ReplicationController']);

/** What lies under these is input to another tool, such as the values of a Helm release. */
const OPAQUE_KEYS = new Set(['values', 'valuesObject', 'patch', 'patches', 'openAPIV3Schema']);

/** Operators fill in the containers of these, so they may list none. */
const POD_TEMPLATE_KEYS = new Set(['podTemplate', 'podTemplateSpec', 'podSpec']);

const MAX_DEPTH = 12;

/** False where the kind alone tells that its objects make no pods. */
export function mayMakePods(object: Pick<KubeObject, 'apiVersion' | 'kind'>): boolean {
  const group = apiGroupOf(object);
  return group === '' ? CORE_KINDS_WITH_PODS.has(object.kind) : !PODLESS_GROUPS.test(group);
}

/** Whether an object, of whatever kind, looks as if it makes pods from a template. */
export function hasPodTemplate(object: KubeObject): boolean {
  return mayMakePods(object) && holdsTemplate(object.spec, 'spec', MAX_DEPTH, new Set());
}

// YAML aliases can reach one value by very many paths, so each is looked at once.
function holdsTemplate(value: unknown, key: string, depth: number, seen: Set<unknown>): boolean {
  if (typeof value !== 'object' || value === null || depth === 0 || seen.has(value)) return false;
  seen.add(value);
  if (isMapping(value) && isTemplate(value, key)) return true;
  return Object.entries(value).some(
    ([inner, child]) => !OPAQUE_KEYS.has(inner) && holdsTemplate(child, inner, depth - 1, seen),
  );
}

function isTemplate(value: Record<string, unknown>, key: string): boolean {
  if (POD_TEMPLATE_KEYS.has(key) || (key === 'template' && isMapping(value.pod))) return true;
  return /(spec|template|pod)$/i.test(key) && Array.isArray(value.containers) && value.containers.some(isMapping);
}
