// What the constructs tell of their workloads, so that objectives can pass along needs, and what they get back.
import type { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Path } from '../../kinds';
import type { Exemption } from '../../kubernetes/exemptions';
import type { PodTemplateSpec } from '../../kubernetes/types';
import type { PlacementLayer } from '../../policy/layer';
import type { AppObject } from '../app-objects';

/** A workload that one of our constructs makes or places: the object with its pod template, and its metadata as it will be written. */
export interface Party extends AppObject {
  readonly template: PodTemplateSpec;

  /** Its name in a chain of needs. */
  readonly title: string;

  /** Those in force, from far to near, without the objectives that it is exempt from. */
  readonly layers: readonly PlacementLayer[];
  readonly exemptions: readonly Exemption[];
  readonly singlePod?: boolean;
  readonly quorum?: boolean;

  /** It is one zone's part of a zonal construct. */
  readonly zonal?: boolean;

  /** It keeps no count of pods, and so has no objectives. */
  readonly unscalable?: boolean;
}

/** One of our constructs. */
export interface Participant {
  readonly construct: IConstruct;

  /** The prop, as it was given. */
  readonly needs: unknown;

  /** Whether an annotation of one of its workloads states a need. */
  hasAnnotatedNeeds(): boolean;
  parties(): Party[];
}

/** What the needs of an app come to in one synth. */
export interface Needs {
  /** A layer for each objective that passes on to a workload. */
  passedTo(holder: ApiObject, path: Path): readonly PlacementLayer[] | undefined;

  /** What is wrong with a construct's prop. */
  errorsOf(construct: IConstruct): readonly string[];
}
