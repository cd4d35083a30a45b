import { holdsCredentials } from '../../../base/secrets/files.ts';
import {
  citationSchema,
  FILE_NOT_FOUND,
  type FileVersions,
  locate,
  pathsByEnding,
  pathsMeant,
  type Revision,
  SourceText,
} from '../../../gate/grounding/index.ts';
import { gitOf, type Source, UNNAMED } from '../target/subject.ts';
import { filesMentioning, readTexts } from './blobs.ts';
import { type Document, withInvisiblesShown } from './document.ts';
import { textForModel } from './load.ts';

const FILES_SEARCHED = 200;

/** The revision under review as a reviewer saw it. It is read from git, never from a folder that agy could reach. */
export class ReviewedFiles {
  readonly #subject: Source;
  readonly #folder: string;
  readonly #documents = new Map<string, Pick<Document, 'path' | 'now' | 'before'>>();
  readonly #indexed = new Map<string, FileVersions>();
  /** The end of a path means a file of the target before any other. */
  readonly #endings: ReturnType<typeof pathsByEnding>[];
  #paths?: Promise<string[]>;

  /** `folder` is where the reviewer worked, and so what its absolute paths start with. */
  constructor(subject: Source, documents: Document[], folder: string) {
    this.#subject = subject;
    this.#folder = folder;
    for (const document of documents) this.#documents.set(document.renamedFrom ?? document.path, document);
    for (const document of documents) this.#documents.set(document.path, document);
    this.#endings = [pathsByEnding([...this.#documents.keys()])];
  }

  /** Every file of the revision, whether or not a model may read it. */
  paths(): Promise<string[]> {
    const { tree } = this.#subject;
    this.#paths ??= tree
      ? gitOf(this.#subject).fields(['ls-tree', '-r', '-z', '--name-only', tree])
      : Promise.resolve([]);
    return this.#paths;
  }

  /**
   * Makes the files that citations name known to `revision`, also where they lie outside the target. Gives the
   * citations back with their invisible characters shown as in those files, since a snapshot has them as they are.
   */
  async loadCited<T>(citations: T[]): Promise<T[]> {
    const parsed = citations.map((citation) => citationSchema.safeParse(citation).data);
    const names = parsed.flatMap((citation) => citation?.file ?? []);
    await this.load(names);
    const unknown = names.filter((name) => !this.find(name)).flatMap((name) => pathsMeant(this.#folder, name));
    if (unknown.length > 0) {
      const amongAll = pathsByEnding(await this.paths());
      this.#endings[1] = amongAll;
      await this.load(unknown.flatMap((name) => amongAll(name) ?? []));
    }
    return citations.map((citation, at) => {
      const quote = parsed[at]?.quote.replace(/^\ufeff/, '');
      return quote === undefined ? citation : { ...citation, quote: withInvisiblesShown(quote) };
    });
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

  /** A file that has the quoted code. Only those with the quote's longest word are read. */
  async holderOf(quote: string): Promise<string | undefined> {
    const { tree } = this.#subject;
    const words = (quote.match(/\w+/g) ?? []).sort((a, b) => b.length - a.length).slice(0, 1);
    const paths = tree ? (await filesMentioning(gitOf(this.#subject), tree, words)).slice(0, FILES_SEARCHED) : [];
    await this.load(paths);
    return paths.find((path) => {
      const file = this.revision(path);
      const place = 'reason' in file ? file : locate({ quote }, { ...file, hasOldSide: false });
      return !('reason' in place) || place.reason === 'quote_ambiguous';
    });
  }

  /** The file that a reviewer means by a name. Where unnamed text is all that it saw, any name means that. */
  find(name: string): Pick<Document, 'path' | 'now' | 'before'> | undefined {
    const isAlone = !this.#subject.tree && this.#documents.size === 1;
    const paths = pathsMeant(this.#folder, name);
    const completed = this.#endings.flatMap((complete) => paths.flatMap((path) => complete(path) ?? []));
    return [name, ...paths, ...completed, ...(isAlone ? [UNNAMED] : [])]
      .map((path) => this.#documents.get(path))
      .find(Boolean);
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
