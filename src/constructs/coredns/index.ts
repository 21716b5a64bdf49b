export * from './coredns-deployment';
export * from './props';
