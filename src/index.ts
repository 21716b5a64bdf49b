export * from './check';
export * from './coredns';
export * from './workloads';
