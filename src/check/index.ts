export * from './availability-check';
export * from './availability-validation';
export * from './options';
export * from '../kubernetes/node-pool';
export type { ObjectiveSpec, ScopedObjective } from '../kubernetes/objectives';
export * from '../report/report';
export * from '../rules/finding';
export * from '../fixes/fix';
export * from '../kubernetes/unchecked';
