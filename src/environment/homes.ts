import { mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readFolder, removeTree, replaceFile, unlessMissing } from '../../base/files.ts';
import { linkDownloads } from '../../base/sandbox/home/downloads.ts';
import { homeIn } from '../../base/sandbox/home/home.ts';
import type { HomeLayers } from '../../base/sandbox/policy.ts';

/**
 * The home folders of a workspace's setup. Each run of a step writes to a new one, over those of the steps before it.
 * Beneath them all lie the base's downloads, which are all that passes from one tree's step to another's.
 */
export class Homes {
  readonly #folder: string;
  readonly #downloads: string;
  /** Names the install that the downloads are for. It is absent while they are incomplete. */
  readonly #label: string;

  constructor(slot: string) {
    this.#folder = join(slot, 'homes');
    this.#downloads = join(slot, 'downloads');
    this.#label = join(slot, 'downloads.key');
  }

  /** Gives whether the downloads are those of this install. Otherwise they are dropped. */
  startFor(install: string): boolean {
    if (this.#labelled() === install) return true;
    removeTree(this.#label);
    removeTree(this.#downloads);
    replaceFile(this.#label, install, { durable: false });
    return false;
  }

  /** Gives the name of a new, empty home. */
  create(): string {
    mkdirSync(this.#folder, { recursive: true });
    return basename(mkdtempSync(`${this.#folder}/`));
  }

  stack(names: string[]): string[] {
    return [this.#downloads, ...names.map((name) => join(this.#folder, name))];
  }

  writing(name: string, lower: string[]): HomeLayers {
    return { layers: this.stack(lower), keep: join(this.#folder, name) };
  }

  /** Only for a home that no code but the base's has written to. */
  offerDownloads(name: string): void {
    const install = this.#labelled();
    removeTree(this.#label);
    mkdirSync(homeIn(this.#downloads), { recursive: true });
    linkDownloads(homeIn(join(this.#folder, name)), homeIn(this.#downloads));
    if (install !== undefined) replaceFile(this.#label, install, { durable: false });
  }

  prune(needed: string[]): void {
    for (const name of readFolder(this.#folder)) if (!needed.includes(name)) removeTree(join(this.#folder, name));
  }

  #labelled(): string | undefined {
    return unlessMissing(() => readFileSync(this.#label, 'utf8'));
  }
}
