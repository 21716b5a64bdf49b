export * from '../placement/options';
export type { VolumeClaimTemplateProps } from './claim-templates';
export * from './deployment';
export * from './placement';
export { PlacementDefaults } from './placement-defaults';
export * from './stateful-set';
export * from './workload-options';
