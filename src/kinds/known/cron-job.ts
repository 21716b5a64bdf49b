import { jobKind } from './job';

export const cronJob = jobKind('batch', 'CronJob', ['spec', 'jobTemplate', 'spec']);
