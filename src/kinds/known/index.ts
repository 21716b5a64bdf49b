import { daemonSet, deployment, replicaSet, statefulSet } from './apps';
import { argoRollout } from './argo-rollout';
import { cnpgCluster } from './cnpg-cluster';
import { cnpgPooler } from './cnpg-pooler';
import { cronJob, job, kedaScaledJob } from './job';
import { pod } from './pod';
import { prometheus } from './prometheus';
import { alertmanager, thanosRuler } from './prometheus-operator';
import { strimziKafka } from './strimzi-kafka';
import { strimziNodePool } from './strimzi-node-pool';
import type { KindInfo } from '../kind-info';

export const KNOWN_WORKLOAD_KINDS: readonly KindInfo[] = [
  deployment,
  statefulSet,
  daemonSet,
  replicaSet,
  job,
  cronJob,
  pod,
  argoRollout,
  cnpgCluster,
  cnpgPooler,
  prometheus,
  alertmanager,
  thanosRuler,
  strimziKafka,
  strimziNodePool,
  kedaScaledJob,
];
