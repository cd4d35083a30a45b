/** What a completion script asks for each time, since it may change after the script was made. */
export const LISTS = {
  jobs: async () => (await import('../../job/store.ts')).jobIds(),
  personas: async () =>
    (await (await import('../../personas/registry.ts')).listPersonas()).personas.map(({ name }) => name),
  profiles: async () => (await (await import('../../profiles/registry.ts')).listProfiles()).map(({ name }) => name),
  settings: async () => (await import('../../config/edit.ts')).SETTING_KEYS,
} satisfies Record<string, () => Promise<string[]>>;

export type ListName = keyof typeof LISTS;

/** bash expands the words that it is offered, so only plain ones are. */
export async function listWords(name: ListName): Promise<string[]> {
  return (await LISTS[name]()).filter((word) => /^[\w.-]+$/.test(word));
}
