import { ApiObject, JsonPatch } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { deferredText, type FieldsFor, instanceWith, orDeferred, structFor } from './value-shapes';
import { type MinorVersion, SINCE } from '../../kubernetes/version';
import { checkSince } from '../../policy/version-gate';
import { enumOf, propsOf, readProp } from '../../validation/props';
import { allOrNothing, integer, listOf } from '../../validation/shape';
import { rewriteJson } from '../cdk8s/api-objects';
import {
  type DeploymentExposeViaServiceOptions,
  type ExposeServiceViaIngressOptions,
  HttpIngressPathType,
  type Ingress,
  Protocol,
  type Service,
  type ServicePort,
  ServiceType,
} from '../cdk8s/plus';

/** Which of a Service's pods get a client's traffic. */
export enum TrafficDistribution {
  /** Those in the client's zone, however few they are, and all where that zone has none. Needs Kubernetes 1.31. */
  SAME_ZONE = 'SameZone',
}

/** Options of `exposeViaService`: those of cdk8s-plus, and ours. */
export interface ExposeViaServiceOptions extends DeploymentExposeViaServiceOptions {
  /**
   * Keeps traffic near its client. It is written as `PreferClose`, or as `PreferSameZone` from Kubernetes 1.34.
   * @default - all ready pods share the traffic
   */
  readonly trafficDistribution?: TrafficDistribution;
}

/** Options of `exposeViaIngress`: those of its Service, and the Ingress to add to. */
export interface ExposeViaIngressOptions extends ExposeViaServiceOptions, ExposeServiceViaIngressOptions {}

const portNumber = orDeferred(integer(1, 65535));

const SERVICE_FIELDS = {
  name: deferredText,
  serviceType: enumOf('ServiceType', ServiceType),
  ports: allOrNothing(
    listOf(
      structFor<ServicePort>(
        {
          port: portNumber,
          targetPort: portNumber,
          nodePort: orDeferred(integer(0, 65535)),
          name: deferredText,
          protocol: enumOf('Protocol', Protocol),
        },
        { required: ['port'] },
      ),
    ),
  ),
  trafficDistribution: enumOf('TrafficDistribution', TrafficDistribution),
} satisfies FieldsFor<ExposeViaServiceOptions>;

const serviceOptions = propsOf(SERVICE_FIELDS);
const ingressOptions = propsOf({
  ...SERVICE_FIELDS,
  ingress: instanceWith('addRule', 'use an Ingress, or leave it out to get a new one'),
  pathType: enumOf('HttpIngressPathType', HttpIngressPathType),
} satisfies FieldsFor<ExposeViaIngressOptions>);

/** The Service that `make` gives for the options of `owner.exposeViaService`. Errors in them fail the synth. */
export function exposedService(
  owner: IConstruct,
  options: unknown,
  version: () => MinorVersion,
  make: (options: DeploymentExposeViaServiceOptions) => Service,
): Service {
  const errors: string[] = [];
  const { trafficDistribution, ...base } =
    readProp(serviceOptions, options ?? {}, 'exposeViaService: options', errors) ?? {};
  const service = make(base as DeploymentExposeViaServiceOptions);
  const validate = (): string[] => {
    const found = [...errors];
    const prop = 'exposeViaService: options.trafficDistribution';
    if (trafficDistribution) checkSince(found, prop, trafficDistribution, SINCE.trafficDistribution, version());
    return found;
  };
  owner.node.addValidation({ validate });
  if (trafficDistribution === undefined) return service;

  // A patch would not get past the schema of an older cdk8s-plus line.
  rewriteJson(ApiObject.of(service), (json) => ({
    ...json,
    spec: { ...json.spec, trafficDistribution: version() < SINCE.preferSameZone ? 'PreferClose' : 'PreferSameZone' },
  }));
  return service;
}

/** The Ingress of `owner.exposeViaIngress`. A new one is in its Service's namespace. */
export function exposedIngress(
  owner: IConstruct & { exposeViaService(options: ExposeViaServiceOptions): Service },
  path: string,
  options: unknown,
): Ingress {
  const errors: string[] = [];
  const read = readProp(ingressOptions, options ?? {}, 'exposeViaIngress: options', errors) ?? {};
  if (errors.length > 0) owner.node.addValidation({ validate: () => errors });
  const { ingress: given, pathType, ...rest } = read as ExposeViaIngressOptions;
  const service = owner.exposeViaService(rest);
  const ingress = service.exposeViaIngress(path, { ingress: given, pathType });
  const { namespace } = service.metadata;
  if (given === undefined && ingress.metadata.namespace !== namespace) {
    ApiObject.of(ingress).addJsonPatch(JsonPatch.add('/metadata/namespace', namespace));
  }
  return ingress;
}
