import {
  citationSchema,
  FILE_NOT_FOUND,
  type FileVersions,
  pathsMeant,
  type Revision,
  SourceText,
} from '../../../gate/index.ts';
import { gitOf, type Subject } from '../target/subject.ts';
import { readTexts } from './blobs.ts';
import type { Document } from './document.ts';
import { holdsCredentials } from './file-kinds.ts';
import { textForModel } from './load.ts';

/** The revision under review as a reviewer saw it. It is read from git, never from a folder that agy could reach. */
export class ReviewedFiles {
  readonly #subject: Pick<Subject, 'root' | 'tree'>;
  readonly #folder: string;
  readonly #documents = new Map<string, Pick<Document, 'path' | 'now' | 'before'>>();
  readonly #indexed = new Map<string, FileVersions>();

  /** `folder` is where the reviewer worked, and so what its absolute paths start with. */
  constructor(subject: Pick<Subject, 'root' | 'tree'>, documents: Document[], folder: string) {
    this.#subject = subject;
    this.#folder = folder;
    for (const document of documents) this.#documents.set(document.renamedFrom ?? document.path, document);
    for (const document of documents) this.#documents.set(document.path, document);
  }

  /** Makes the files that citations name known to `revision`, also where they lie outside the target. */
  async loadCited(citations: unknown[]): Promise<void> {
    await this.load(citations.flatMap((citation) => citationSchema.safeParse(citation).data?.file ?? []));
  }

  async load(names: string[]): Promise<void> {
    const { tree } = this.#subject;
    if (!tree) return;
    const paths = new Set(names.flatMap((name) => pathsMeant(this.#folder, name)));
    const wanted = [...paths].filter((path) => !this.#documents.has(path) && !holdsCredentials(path));
    for (const [path, text] of await readTexts(gitOf(this.#subject), tree, wanted)) {
      this.#documents.set(path, { path, now: await textForModel(path, text) });
    }
  }

  /** The file that a reviewer means by a name. */
  find(name: string): Pick<Document, 'path' | 'now' | 'before'> | undefined {
    return [name, ...pathsMeant(this.#folder, name)].map((path) => this.#documents.get(path)).find(Boolean);
  }

  readonly revision: Revision = (name) => {
    const document = this.find(name);
    if (!document) return FILE_NOT_FOUND;
    const index = (text?: string): SourceText | undefined => (text === undefined ? undefined : new SourceText(text));
    const { path, now, before } = document;
    const file = this.#indexed.get(path) ?? { path, now: index(now), before: index(before), hasOldSide: true };
    this.#indexed.set(path, file);
    return file;
  };
}
