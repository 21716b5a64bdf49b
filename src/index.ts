export * from './check';
export * from './constructs';
