import { alertmanager } from './alertmanager';
import { argoRollout } from './argo-rollout';
import { cnpgCluster } from './cnpg-cluster';
import { cnpgPooler } from './cnpg-pooler';
import { cronJob } from './cron-job';
import { daemonSet } from './daemon-set';
import { deployment } from './deployment';
import { job } from './job';
import { kedaScaledJob } from './keda-scaled-job';
import { pod } from './pod';
import { prometheus } from './prometheus';
import { replicaSet } from './replica-set';
import { statefulSet } from './stateful-set';
import { strimziKafka } from './strimzi-kafka';
import { strimziNodePool } from './strimzi-node-pool';
import { thanosRuler } from './thanos-ruler';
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
