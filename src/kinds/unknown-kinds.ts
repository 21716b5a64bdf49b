import { apiGroupOf } from './kind-info';
import type { KubeObject } from '../kubernetes/types';
import { isMapping } from '../support/values';

/** Their objects run no pods, though some describe, match or patch pod templates. */
const PODLESS_GROUPS =
  /^(policy|autoscaling)$|(^|\.)((apiextensions|admissionregistration|authorization|networking)\.k8s\.io|kyverno\.io|gatekeeper\.sh)$/;
const CORE_KINDS_WITH_PODS = new Set(['Pod', 'ReplicationController']);

/** What lies under these is input to another tool, such as the values of a Helm release. */
const OPAQUE_KEYS = new Set(['values', 'valuesObject', 'patch', 'patches', 'openAPIV3Schema', 'forProvider']);

/** Operators fill in the containers of these, so they may list none. */
const POD_TEMPLATE_KEYS = new Set(['podTemplate', 'podTemplateSpec', 'podSpec']);

/** They count, size or place machines, another object's pods, or what a tool renders. */
const DELEGATING_GROUPS =
  /(^|\.)(karpenter\.sh|karpenter\.k8s\.aws|autoscaling\.k8s\.io|node\.k8s\.io|cluster\.x-k8s\.io|machine\.openshift\.io|services\.k8s\.aws|cnrm\.cloud\.google\.com|fluxcd\.io|helm\.cattle\.io) |^argoproj\.io Application|^keda\.sh ScaledObject$/;

/** By its name, such a kind configures something that runs already. The replicas of a topic are copies of its data. */
const PODLESS_KINDS =
  /(Topic|Queue|Index|User|Volume|Policy|Rule|Route|Monitor|Class|Template|Profile|Quota|Autoscaler)$/;

const COUNT_KEYS = /^(count|members|nodes|clusterSize|(replica|node|instance|member)Count)$|(replicas|instances)$/i;
const PLACEMENT_KEYS = new Set([
  'nodeAffinity',
  'podAffinity',
  'podAntiAffinity',
  'tolerations',
  'topologySpreadConstraints',
  'priorityClassName',
]);

const MAX_DEPTH = 12;

/** False where the kind alone tells that its objects make no pods. */
export function mayMakePods(object: Pick<KubeObject, 'apiVersion' | 'kind'>): boolean {
  const group = apiGroupOf(object);
  return group === '' ? CORE_KINDS_WITH_PODS.has(object.kind) : !PODLESS_GROUPS.test(group);
}

/** Whether an object, of whatever kind, looks as if it makes pods from a template. */
export function hasPodTemplate(object: KubeObject): boolean {
  return mayMakePods(object) && findField(object, isTemplate) !== undefined;
}

/** The path of a field by which an object looks as if an operator will make pods for it. */
export function signOfPods(object: KubeObject): string | undefined {
  if (!mayMakePods(object) || DELEGATING_GROUPS.test(`${apiGroupOf(object)} ${object.kind}`)) return undefined;
  const template = findField(object, isTemplate);
  if (template !== undefined || PODLESS_KINDS.test(object.kind)) return template;
  return findField(
    object,
    (value, path) => countsPods(value, path) || sizesPods(value, path) || placesPods(value, path),
  );
}

type Sign = (value: unknown, path: readonly string[]) => boolean;

function findField({ spec }: KubeObject, isSign: Sign): string | undefined {
  // YAML aliases can reach one value by very many paths, so each is looked into once.
  const seen = new Set<unknown>();
  const search = (value: unknown, path: readonly string[]): string | undefined => {
    if (isSign(value, path)) return path.join('.').replace(/\.(\d+)(?=\.|$)/g, '[$1]');
    if (typeof value !== 'object' || value === null || path.length >= MAX_DEPTH || seen.has(value)) return undefined;
    seen.add(value);
    for (const [key, child] of Object.entries(value)) {
      const found = OPAQUE_KEYS.has(key) ? undefined : search(child, [...path, key]);
      if (found !== undefined) return found;
    }
    return undefined;
  };
  return search(spec, ['spec']);
}

function isTemplate(value: unknown, path: readonly string[]): boolean {
  const key = path.at(-1)!;
  if (!isMapping(value)) return false;
  if (POD_TEMPLATE_KEYS.has(key) || (key === 'template' && isMapping(value.pod))) return true;
  return /(spec|template|pod)$/i.test(key) && Array.isArray(value.containers) && value.containers.some(isMapping);
}

/** Deeper down, a `size` is that of a key or of a pool of copies. */
function countsPods(value: unknown, path: readonly string[]): boolean {
  const key = path.at(-1)!;
  return Number.isInteger(value) && (COUNT_KEYS.test(key) || (key === 'size' && path.length === 2));
}

function sizesPods(value: unknown, path: readonly string[]): boolean {
  if (!/resources$/i.test(path.at(-1)!) || !isMapping(value)) return false;
  return [value.requests, value.limits].some((list) => isMapping(list) && ('cpu' in list || 'memory' in list));
}

/** A `nodeSelector` with `matchLabels` picks nodes to configure: a pod's is a plain mapping. */
function placesPods(value: unknown, path: readonly string[]): boolean {
  const key = path.at(-1)!;
  if (key !== 'nodeSelector') return PLACEMENT_KEYS.has(key) && Object.keys(value ?? {}).length > 0;
  const wanted = isMapping(value) ? Object.values(value) : [];
  return wanted.length > 0 && wanted.every((each) => typeof each === 'string');
}
