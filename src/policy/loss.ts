/** A set of nodes that fail together. */
export class Loss {
  /** Each zone in turn becomes unreachable. */
  public static readonly ZONE: Loss = new Loss('zone');

  /** Each node in turn becomes unreachable. */
  public static readonly NODE: Loss = new Loss('node');

  /** All spot nodes are deleted at once, and no new ones start. */
  public static readonly SPOT: Loss = new Loss('spot');

  /**
   * The nodes with each value of a label in turn, such as a rack or a node group.
   * @param key The node label.
   */
  public static each(key: string): Loss {
    return new Loss(key, { key });
  }

  /**
   * All nodes with one label at once.
   * @param key The node label.
   * @param value Its value.
   */
  public static labelled(key: string, value: string): Loss {
    return new Loss(`${key}=${value}`, { key, value });
  }

  /** The loss as reports and annotations spell it: `zone`, `node`, `spot`, `KEY` or `KEY=VALUE`. */
  public readonly name: string;

  /**
   * The label as it was given, for validation.
   * @internal
   */
  public readonly _label?: object;

  private constructor(name: string, label?: object) {
    this.name = name;
    this._label = label;
  }
}
