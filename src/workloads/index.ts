export * from '../placement/options';
export { PlacementDefaults } from './placement-defaults';
