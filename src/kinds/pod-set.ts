import type {
  IntOrString,
  LabelSelector,
  Labels,
  PodDisruptionBudget,
  PodTemplateSpec,
  Quantity,
} from '../kubernetes/types';

/** The built-in controller that an object's controller behaves like. */
export type ControllerKind = 'Deployment' | 'ReplicaSet' | 'StatefulSet' | 'DaemonSet' | 'Job';

/** How pods are replaced when their template changes. */
export type UpdateStrategy =
  | {
      readonly type: 'RollingUpdate';
      readonly maxSurge: IntOrString;
      readonly maxUnavailable: IntOrString;

      /** Rising percentages of the replicas, up to 100. Old pods go only once all new pods of a step are ready. */
      readonly steps?: readonly number[];
    }
  | { readonly type: 'Recreate' };

export interface ClaimTemplate {
  /** What stands before `-SET-ORDINAL` in each claim's name. */
  readonly name: string;
  readonly storageClassName?: string;
  readonly accessModes?: readonly string[];
  readonly size?: Quantity;
  readonly selector?: LabelSelector;
}

/** Pods that one object makes from one template, with all that its controller or operator adds to them. */
export interface PodSet {
  /** The object's name, with a suffix where one object makes several sets. */
  readonly name: string;
  readonly controller: ControllerKind;

  /** Undefined where the object states none. */
  readonly replicas?: number;
  readonly selector: LabelSelector;
  readonly template: PodTemplateSpec;

  /** An operator completes the template, with security contexts and labels that are not shown here. */
  readonly completedByOperator?: boolean;

  /** The label whose value differs between the pods of two templates. */
  readonly revisionLabel?: string;

  /** The label whose values part the pods into groups, such as shards, that must each spread by themselves. */
  readonly partitionLabel?: string;

  /** With the API's defaults filled in. Undefined where a changed template does not replace every pod by itself. */
  readonly update?: UpdateStrategy;

  /** Each pod is created only when those before it are ready. */
  readonly ordered?: boolean;

  /** Each pod has a volume claim of its own. */
  readonly volumeClaims?: boolean;

  /** What those claims ask for, where the object says. */
  readonly claimTemplates?: readonly ClaimTemplate[];

  /** The ordinal in the first pod's name, if it is not 0. */
  readonly firstOrdinal?: number;

  /** The members need a majority. */
  readonly quorum?: boolean;

  /** Budgets that the operator creates. One that spans several sets comes with the first of them only. */
  readonly operatorBudgets?: readonly PodDisruptionBudget[];

  /** One pod is the primary, and hands that role to another when its node is cordoned. */
  readonly roles?: { readonly primary: Labels; readonly replica: Labels };

  /** The object, in the same namespace, whose template these pods come from and whose own pods they replace. */
  readonly supersedes?: { readonly kind: string; readonly name: string };

  /** What the operator does to placement that this description leaves out, each as a phrase. */
  readonly notSimulated?: readonly string[];
}
