import { refuse } from '../../validation/problems';

const SERVICE_NAME = /^[a-z](?:[a-z0-9-]{0,61}[a-z0-9])?$/;

/** For a workload whose `metadata.name` is also that of its headless Service. */
export function checkServiceName(name: string, errors: string[]): void {
  if (SERVICE_NAME.test(name)) return;
  refuse(
    errors,
    'metadata.name',
    name,
    'it names the Service too; start with a letter and use no ".", or pass a service',
  );
}
