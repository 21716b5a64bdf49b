// Who needs whom in an app, and the annotations that tell the check.
import type { IConstruct } from 'constructs';
import { type Directory, type Entry, isService } from './directory';
import type { Participant } from './party';
import { statedNeeds } from './stated';
import type { Path } from '../../kinds';
import { valueAt } from '../../kinds/layout';
import { entriesOfNeeds, formatNeed, type NeedReference, parseNeed, usesClusterDns } from '../../kubernetes/needs';
import { NEEDS_ANNOTATION, OPTIONAL_NEEDS_ANNOTATION } from '../../kubernetes/own-keys';
import type { KubeObject } from '../../kubernetes/types';
import { cached } from '../../support/collections';
import { originOf } from '../../support/origin';
import { refuse } from '../../validation/problems';
import { rewriteInSynth } from '../cdk8s/api-objects';
import { applyEdits, type FieldWrite } from '../placement/edits';

/** The entries that a workload's prop adds to its two annotations. */
interface Annotations {
  readonly path: Path;
  readonly needs: readonly string[];
  readonly optional: readonly string[];
}

function annotated(json: KubeObject, path: Path, key: string): string[] {
  const text = valueAt(json, [...path, 'metadata', 'annotations', key]);
  return typeof text === 'string' ? entriesOfNeeds(text) : [];
}

/** They add to what the object states itself. A need outranks an optional one. */
function annotationEdits(json: KubeObject, { path, needs, optional }: Annotations): FieldWrite[] {
  const required = new Set([...annotated(json, path, NEEDS_ANNOTATION), ...needs]);
  const others = new Set([...annotated(json, path, OPTIONAL_NEEDS_ANNOTATION), ...optional]);
  return Object.entries({
    [NEEDS_ANNOTATION]: [...required],
    [OPTIONAL_NEEDS_ANNOTATION]: [...others].filter((entry) => !required.has(entry)),
  }).map(([key, entries]) => ({
    path: [...path, 'metadata', 'annotations', key],
    value: entries.join(',') || undefined,
  }));
}

function withAnnotations(json: KubeObject, workloads: readonly Annotations[]): KubeObject {
  const edits = workloads.flatMap((each) => annotationEdits(json, each));
  return applyEdits(json, edits);
}

export class Links {
  public readonly errors = new Map<IConstruct, string[]>();
  private readonly stated = new Map<Entry, Entry[]>();
  private readonly dns: readonly Entry[];

  /** Reads each construct's prop, and has the annotations written. */
  public constructor(
    private readonly directory: Directory,
    participants: readonly Participant[],
  ) {
    const isDns = ({ construct }: Participant): boolean => originOf(construct)?.type === 'CoreDnsDeployment';
    this.dns = participants.filter(isDns).flatMap(({ construct }) => directory.partiesOf(construct));
    for (const participant of participants) {
      if (participant.needs != null) this.read(participant);
    }
  }

  /** What must serve for an entry to serve. Behind a Service, that is every workload that could carry it through a loss. */
  public from(entry: Entry): readonly Entry[] {
    if (isService(entry.json)) {
      const all = this.directory.behind(entry);
      // A canary beside the others is no reason to fail the synth.
      const sturdy = all.filter(({ party }) => !party?.singlePod || party.zonal);
      return sturdy.length > 0 ? sturdy : all;
    }
    const texts = annotated(this.directory.runnerOf(entry).json, [], NEEDS_ANNOTATION);
    const references = texts.flatMap((text) => parseNeed(text, entry.namespace) ?? []);
    const stated = this.stated.get(entry);
    if (stated === undefined && references.length === 0) return [];
    return [
      ...(stated ?? []),
      ...references.flatMap((each) => this.directory.named(each, entry)),
      ...this.dnsOf(entry),
    ];
  }

  /** Whatever needs anything finds it by DNS. Of several, only that of its own chart is sure to be its cluster's. */
  private dnsOf({ party, holder }: Entry): readonly Entry[] {
    if (!usesClusterDns(party?.template.spec ?? {})) return [];
    return this.dns.filter((each) => this.dns.length === 1 || each.holder.chart === holder.chart);
  }

  private read({ construct, needs }: Participant): void {
    const { directory } = this;
    const errors = cached(this.errors, construct, () => []);
    const stated = statedNeeds(needs, construct.node.root, errors);
    for (const { target } of stated) {
      if (target === undefined || directory.standingFor(target).length > 0) continue;
      const fix = 'it is no Service, and no workload that keeps running; name one, or use Need.service';
      refuse(errors, 'A target in needs', target, fix);
    }
    for (const entry of directory.partiesOf(construct)) {
      const needed: NeedReference[] = [];
      const optional: NeedReference[] = [];
      for (const need of stated) {
        const service = { kind: 'Service', name: need.name!, namespace: need.namespace ?? entry.namespace };
        const found = need.target ? directory.standingFor(need.target) : directory.named(service, entry);
        const others = found.filter((each) => each !== entry);
        (need.optional ? optional : needed).push(
          ...(need.target ? others.map((each) => directory.runnerOf(each)) : [service]),
        );
        if (!need.optional) cached(this.stated, entry, () => []).push(...others);
      }
      if (needed.length + optional.length === 0) continue;
      const { holder, path } = directory.runnerOf(entry);
      const format = (reference: NeedReference): string => formatNeed(reference, entry.namespace);
      rewriteInSynth(holder, withAnnotations, { path, needs: needed.map(format), optional: optional.map(format) });
    }
  }
}
