export { Placement } from './placement';
export * from './props';
