export * from './props';
export { SpareCapacity } from './spare-capacity';
