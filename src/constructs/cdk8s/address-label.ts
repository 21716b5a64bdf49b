// cdk8s-plus labels pods by their construct's path, and has no way to take a label back. cdk8s leaves out an undefined one.
import { type Deployment, Pod, type Service, type StatefulSet } from './plus';

export function dropAddressLabel(workload: Deployment | StatefulSet): void {
  workload.podMetadata.addLabel(Pod.ADDRESS_LABEL, undefined as never);
}

export function dropSelector(service: Service, key: string): void {
  service.selectLabel(key, undefined as never);
}
