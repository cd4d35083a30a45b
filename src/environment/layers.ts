import { mkdirSync, renameSync } from 'node:fs';
import { join, posix } from 'node:path';
import * as z from 'zod';
import { lstatIfPresent, readFolder, removeTree } from '../../base/files.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { statWithin } from '../../gate/snapshot/disk.ts';
import { readCached, writeStored } from '../state/stored.ts';
import { makeFoldersFor, NO_PROVISIONS, type Provisions } from '../workspace/provisions.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { grownFolders, type Inventory, InventorySchema, pathsIn, removeAdditions, takeInventory } from './inventory.ts';

const provisions = { spared: z.array(z.string()), shared: z.array(z.tuple([z.string(), z.number()])) };

/** What one step of setup left in the workspace. */
const LayerSchema = z.object({
  version: z.literal(1),
  key: z.string(),
  /** The layer that it adds to. A step that rewrites the one before it takes that over, and stands alone. */
  on: z.string().optional(),
  /** Its topmost paths, some of which may lie inside the layer beneath. */
  parts: z.array(z.string()),
  inventory: InventorySchema,
  /** This field and those after it also cover the earlier steps. */
  ...provisions,
  /** The names of the homes that the steps wrote to, lowest first. */
  homes: z.array(z.string()),
  /** Tracked files that setup changed. */
  undone: z.array(z.string()),
  /** The base did not compile, so the step stopped before it had downloaded everything. */
  isPartial: z.boolean().optional(),
});
export type Layer = z.infer<typeof LayerSchema>;

/** What the workspace holds now. */
const PlacedSchema = z.object({ ...provisions, placed: z.array(z.string()).default([]) });

/**
 * The output of setup for several trees. Some layers are in the workspace and the others wait beside it, out of the
 * sandbox's reach, so going from one tree to another takes a few renames. None is used once it has been touched.
 */
export class Layers {
  readonly #workspace: Workspace;
  /** The one used last comes last. */
  readonly #known = new Map<string, Layer | undefined>();
  #placed: Layer[];

  constructor(workspace: Workspace) {
    const record = readPlaced(workspace);
    this.#workspace = workspace;
    this.#placed = record.placed.flatMap((key) => this.get(key) ?? []);
    workspace.provisions = provisionsIn(record);
  }

  get top(): Layer | undefined {
    return this.#placed.at(-1);
  }

  get(key: string): Layer | undefined {
    const layer = this.#known.has(key) ? this.#known.get(key) : readCached(this.#path(key, 'layer.json'), LayerSchema);
    this.#known.delete(key);
    this.#known.set(key, layer);
    return layer;
  }

  /** The layers that cover as many of these steps as can be, lowest first. */
  stackFor(keys: string[]): Layer[] {
    const top = keys.length > 0 ? this.get(keys.at(-1) ?? '') : undefined;
    if (top && top.on === undefined) return [top];
    const lower = keys.length > 1 ? this.stackFor(keys.slice(0, -1)) : [];
    return top && lower.at(-1)?.key === top.on ? [...lower, top] : lower;
  }

  /** Takes out of the workspace what is not in `stack`. */
  leaveOnly(stack: Layer[]): void {
    const leaving = this.#placed.filter((layer, at) => layer !== stack[at]);
    this.#setPlaced(this.#placed.slice(0, this.#placed.length - leaving.length));
    for (const layer of leaving.toReversed()) if (!this.#park(layer)) this.discard(layer);
  }

  /** Brings in the rest of `stack`, and removes what was added to it. Gives the first layer that was touched. */
  complete(stack: Layer[]): Layer | undefined {
    const { root } = this.#workspace;
    for (const layer of stack) {
      const isHere = this.#placed.includes(layer) || this.#unpark(layer);
      const grown = isHere ? grownFolders(root, layer.inventory) : undefined;
      if (!grown) return layer;
      removeAdditions(
        root,
        grown,
        this.#placed.map(({ inventory }) => inventory),
      );
    }
    return undefined;
  }

  /** Records what a step has just added to the layers in the workspace. */
  add(step: Pick<Layer, 'key' | 'homes' | 'undone' | 'isPartial'>, { spared, shared }: Provisions): Layer {
    const { root } = this.#workspace;
    const all = takeInventory(root, spared);
    const beneath = this.#placed.every(({ inventory }) => grownFolders(root, inventory)) ? this.#placed : [];
    const known = pathsIn(beneath.map(({ inventory }) => inventory));
    const inventory: Inventory = all.filter(([path]) => !known.has(path));
    const own = pathsIn([inventory]);
    const parts = [...own].filter((path) => !own.has(posix.dirname(path)));
    const layer: Layer = {
      version: 1,
      ...step,
      on: beneath.at(-1)?.key,
      parts,
      inventory,
      spared: [...spared],
      shared: [...shared],
    };
    if (beneath.length === 0 && this.#placed[0]) this.discard(this.#placed[0]);
    this.#save(layer);
    this.#setPlaced([...beneath, layer]);
    return layer;
  }

  /** Forgets a layer and any on it. What is left of them in the workspace goes when a tree is next laid. */
  discard({ key }: Pick<Layer, 'key'>): void {
    const at = this.#placed.findIndex((layer) => layer.key === key);
    if (at >= 0) this.#setPlaced(this.#placed.slice(0, at));
    removeTree(this.#path(key));
    this.#known.set(key, undefined);
    for (const layer of [...this.#known.values()]) if (layer?.on === key) this.discard(layer);
  }

  /** Discards all but these and the `recent` that were used last. Gives the homes that are still needed. */
  prune(wanted: string[], recent = 0): string[] {
    const used = [...this.#known.values()].flatMap((layer) => (layer && !wanted.includes(layer.key) ? layer.key : []));
    const kept = new Set([...wanted, ...used.toReversed().slice(0, recent)]);
    for (const key of readFolder(this.#path(''))) if (!kept.has(key)) this.discard({ key });
    for (const key of wanted) this.get(key);
    return [...this.#known.values()].flatMap((layer) => layer?.homes ?? []);
  }

  #park(layer: Layer): boolean {
    const { root } = this.#workspace;
    const [parts, stat] = [new Set(layer.parts), statWithin(root)];
    // A rename moves the change time, so this is the last chance to check it.
    const tops = layer.inventory.filter(([path]) => parts.has(path));
    if (!layer.parts.every(stat) || !grownFolders(root, tops)) return false;
    for (const [at, path] of layer.parts.entries()) renameSync(onDisk(root, path), this.#path(layer.key, `${at}`));
    return true;
  }

  #unpark(layer: Layer): boolean {
    const { root } = this.#workspace;
    const parked = (at: number): string => this.#path(layer.key, `${at}`);
    const isFree = (path: string): boolean => makeFoldersFor(root, path) && !lstatIfPresent(onDisk(root, path));
    if (!layer.parts.every((path, at) => lstatIfPresent(parked(at)) && isFree(path))) return false;
    for (const [at, path] of layer.parts.entries()) renameSync(parked(at), onDisk(root, path));
    const parts = new Set(layer.parts);
    for (const entry of layer.inventory) {
      const stats = parts.has(entry[0]) ? lstatIfPresent(onDisk(root, entry[0])) : undefined;
      if (stats && !stats.isDirectory()) entry[2] = stats.ctimeMs;
    }
    this.#save(layer);
    this.#setPlaced([...this.#placed, layer]);
    return true;
  }

  #save(layer: Layer): void {
    mkdirSync(this.#path(layer.key), { recursive: true });
    writeStored(this.#path(layer.key, 'layer.json'), layer, { durable: false });
    this.#known.set(layer.key, layer);
  }

  #setPlaced(placed: Layer[]): void {
    const { spared = [], shared = [] } = placed.at(-1) ?? {};
    const record = { spared, shared, placed: placed.map(({ key }) => key) };
    this.#placed = placed;
    if (JSON.stringify(record) === JSON.stringify(readPlaced(this.#workspace))) return;
    this.#workspace.provisions = provisionsIn(record);
    writeStored(join(this.#workspace.slot, 'setup.json'), record, { durable: false });
  }

  #path(...parts: string[]): string {
    return join(this.#workspace.slot, 'layers', ...parts);
  }
}

/** What of a workspace is setup's output, and so nobody's work. */
export function sparedIn(workspace: Workspace): ReadonlySet<string> {
  return provisionsIn(readPlaced(workspace)).spared;
}

function readPlaced({ slot }: Workspace): z.infer<typeof PlacedSchema> {
  return readCached(join(slot, 'setup.json'), PlacedSchema) ?? { spared: [], shared: [], placed: [] };
}

function provisionsIn({ spared, shared }: Pick<Layer, 'spared' | 'shared'>): Provisions {
  return spared.length + shared.length > 0 ? { spared: new Set(spared), shared: new Map(shared) } : NO_PROVISIONS;
}
