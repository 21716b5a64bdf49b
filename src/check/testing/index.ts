export * from './availability';
export * from './options';
export * from './test-cluster';
