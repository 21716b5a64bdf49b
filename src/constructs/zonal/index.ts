export * from './deployment';
export * from './props';
export * from './stateful-set';
