// The workloads and Services of an app, as needs name them.
import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Participant, Party } from './party';
import { workloadKindOf } from '../../kinds';
import { KNOWN_WORKLOAD_KINDS } from '../../kinds/known';
import { templateOf } from '../../kinds/layout';
import { LabelIndex } from '../../kubernetes/label-index';
import { isListKind } from '../../kubernetes/lists';
import type { NeedReference } from '../../kubernetes/needs';
import { objectId } from '../../kubernetes/objects';
import type { KubeObject, Labels } from '../../kubernetes/types';
import { cached, groupBy } from '../../support/collections';
import { originOf } from '../../support/origin';
import { isMapping } from '../../support/values';
import { type AppObject, appObjectsIn, nearest } from '../app-objects';
import { apiObjectsUnder, isOurs, originalJson } from '../cdk8s/api-objects';
import { changesWhenRead } from '../cdk8s/spread';

/** A workload or a Service. */
export interface Entry extends AppObject, NeedReference {
  /** Those of its pods. */
  readonly labels: Labels;

  /** Absent for a Service, and for a workload that nothing places. */
  readonly party?: Party;
}

/** Their pods end, so nothing can need them. */
const FINITE_KINDS = ['Job', 'CronJob', 'ScaledJob'];

export function isService({ kind, apiVersion }: Pick<KubeObject, 'apiVersion' | 'kind'>): boolean {
  return kind === 'Service' && apiVersion === 'v1';
}

function entryOf({ holder, path, json, namespace }: AppObject, labels: Labels = {}, party?: Party): Entry {
  return { holder, path, json, namespace, labels, party, kind: json.kind, name: json.metadata?.name ?? '' };
}

/** A Service's selector may be rewritten, and a workload that changes when it is read shows only its metadata. */
function outputOf(holder: ApiObject): KubeObject {
  const { apiVersion, kind, metadata } = holder;
  if (changesWhenRead(holder)) return { apiVersion, kind, metadata: metadata.toJson() };
  return isService(holder) ? holder.toJson() : originalJson(holder);
}

function podLabelsOf(json: KubeObject): Labels | undefined {
  const kind = typeof json.apiVersion === 'string' ? workloadKindOf(json, KNOWN_WORKLOAD_KINDS) : undefined;
  return kind && (templateOf(json, kind.layout).metadata?.labels ?? {});
}

export class Directory {
  private readonly byHolder: Map<ApiObject, Entry[]>;
  private readonly byParticipant = new Map<IConstruct, Entry[]>();
  private readonly byId: ReadonlyMap<string, Entry[]>;
  private readonly byLabels: LabelIndex<Entry>;
  private readonly underScope = new Map<IConstruct, readonly Entry[]>();

  /** Between the two ends of a Rollout's `workloadRef`. */
  private readonly runners = new Map<Entry, Entry>();
  private readonly lenders = new Map<Entry, Entry>();

  public constructor(app: IConstruct, participants: readonly Participant[]) {
    for (const { construct, parties } of participants) {
      this.byParticipant.set(
        construct,
        parties().map((party) => entryOf(party, party.template.metadata?.labels, party)),
      );
    }
    this.byHolder = groupBy([...this.byParticipant.values()].flat(), ({ holder }) => holder);
    for (const holder of apiObjectsUnder(app)) this.addOthersIn(holder);
    const all = [...this.byHolder.values()].flat();
    this.byId = groupBy(all, ({ kind, namespace, name }) => objectId(kind, namespace, name));
    this.byLabels = new LabelIndex(all.filter(({ json }) => !isService(json) && !FINITE_KINDS.includes(json.kind)));
    for (const rollout of all.filter(({ json }) => json.kind === 'Rollout' && isMapping(json.spec?.workloadRef))) {
      const { kind = 'Deployment', name } = rollout.json.spec.workloadRef;
      const [lender] = this.named({ kind, name, namespace: rollout.namespace }, rollout);
      if (lender === undefined) continue;
      this.runners.set(lender, rollout);
      this.lenders.set(rollout, lender);
    }
  }

  /** The workloads that one of our constructs makes or places. */
  public partiesOf(construct: IConstruct): readonly Entry[] {
    return this.byParticipant.get(construct) ?? [];
  }

  /** The object that runs a workload's pods, and that the check so knows it by. */
  public runnerOf(entry: Entry): Entry {
    return this.runners.get(entry) ?? entry;
  }

  /** What an entry of an annotation names, as `from` sees it. */
  public named({ kind, namespace, name }: NeedReference, from: Entry): readonly Entry[] {
    return this.templatesOf(nearest(this.byId.get(objectId(kind, namespace, name)) ?? [], from.holder));
  }

  /** The workloads that a Service selects. */
  public behind({ json, namespace, holder }: Entry): readonly Entry[] {
    const selector = json.spec?.selector;
    if (!isMapping(selector) || Object.keys(selector).length === 0) return [];
    return nearest(this.byLabels.select(namespace, { matchLabels: selector as Labels }), holder);
  }

  /** What `Need.of` means by a construct: its own object, or else its workloads, or else its Services. */
  public standingFor(construct: IConstruct): readonly Entry[] {
    return cached(this.underScope, construct, () => {
      const { node } = construct;
      const own = ApiObject.isApiObject(construct) ? construct : node.defaultChild;
      const isResource = own !== undefined && ApiObject.isApiObject(own);
      const held = (isResource ? [own] : node.findAll()).flatMap((each) => this.byHolder.get(each as ApiObject) ?? []);
      const all = originOf(construct)?.type === 'Placement' ? this.partiesOf(construct) : held;
      const lasting = all.filter(({ kind }) => !FINITE_KINDS.includes(kind));
      const workloads = lasting.filter(({ json }) => !isService(json));
      return this.templatesOf(workloads.length > 0 ? workloads : lasting);
    });
  }

  private templatesOf(entries: readonly Entry[]): readonly Entry[] {
    return [...new Set(entries.map((entry) => this.lenders.get(entry) ?? entry))];
  }

  private addOthersIn(holder: ApiObject): void {
    const isList = isListKind(holder.kind);
    const isWorkload = workloadKindOf(holder, KNOWN_WORKLOAD_KINDS) !== undefined;
    const isUnknownWorkload = isWorkload && !isOurs(holder) && !this.byHolder.has(holder);
    if (!isList && !isService(holder) && !isUnknownWorkload) return;
    const known = new Set(this.byHolder.get(holder)?.map(({ path }) => path.join()));
    for (const object of appObjectsIn(holder, outputOf(holder))) {
      const labels = podLabelsOf(object.json);
      if (known.has(object.path.join()) || (labels === undefined && !isService(object.json))) continue;
      cached(this.byHolder, holder, () => []).push(entryOf(object, labels));
    }
  }
}
