export * from '../policy/options';
export type { VolumeClaimTemplateProps } from './workloads/claim-templates';
export * from './workloads/deployment';
export * from './placement';
export { PlacementDefaults } from './placement-defaults';
export * from './workloads/stateful-set';
export * from './workloads/workload-options';
export * from './coredns';
