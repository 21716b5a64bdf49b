import { jobKind } from './job';

export const kedaScaledJob = jobKind('keda.sh', 'ScaledJob', ['spec', 'jobTargetRef'], (name) => ({
  'scaledjob.keda.sh/name': name,
}));
