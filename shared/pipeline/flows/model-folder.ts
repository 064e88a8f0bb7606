import { deserialize, serialize } from 'node:v8';
import { UserError } from '../../errors.ts';
import type { FlowModel, PropagatedSet } from '../../flows/model.ts';
import { readDocument, writeDocument } from '../../store/documents.ts';
import { openStore } from '../../store/open-store.ts';
import type { Store } from '../../store/store.ts';

const FORMAT = 1;

/** Where a flow model is kept: the folder that `--model` names, or `models/flows/` in a store. */
export class ModelFolder {
  readonly store: Store;
  readonly #prefix: string;

  private constructor(store: Store, prefix: string) {
    this.store = store;
    this.#prefix = prefix;
  }

  static async open(address: string): Promise<ModelFolder> {
    return new ModelFolder(await openStore(address), '');
  }

  static inStore(store: Store): ModelFolder {
    return new ModelFolder(store, 'models/flows/');
  }

  key(name: string): string {
    return this.#prefix + name;
  }

  async load(): Promise<FlowModel | undefined> {
    const address = this.store.address(this.key('model.json'));
    const saved = await readDocument<FlowModel & { format?: number }>(this.store, this.key('model.json')).catch(
      (error) => {
        throw error instanceof SyntaxError ? new UserError(`${address} is damaged. Train the model again.`) : error;
      },
    );
    if (saved !== undefined && saved?.format !== FORMAT) {
      throw new UserError(`${address} is not a flow model that this hoptrace reads. Train the model again.`);
    }
    return saved;
  }

  /** For commands that cannot go on without a model. */
  async require(): Promise<FlowModel> {
    const model = await this.load();
    if (model) return model;
    throw new UserError(
      `${this.store.address(this.#prefix)} holds no flow model. Make one with \`hoptrace flows train\`.`,
    );
  }

  async save(model: FlowModel): Promise<void> {
    await writeDocument(this.store, this.key('model.json'), { format: FORMAT, ...model });
  }

  /** The flows that the model learned from, which the pipeline keeps for hardening. */
  async loadSample(): Promise<PropagatedSet | undefined> {
    const found = await this.store.read(this.key('sample.bin'));
    return found && deserialize(found.bytes);
  }

  async saveSample(sample: PropagatedSet): Promise<void> {
    await this.store.write(this.key('sample.bin'), serialize(sample));
  }
}
