import { isWithin } from '../../../base/files.ts';
import type { Step } from './events.ts';

type Kind = 'read' | 'write' | 'shell' | 'search' | 'fetch' | 'image';

/** The file tools were renamed in 1.4.3. Both sets of names are here, so no version check is needed. */
const TOOLS: Record<Kind, { names: string[]; verb: string }> = {
  read: { names: ['read_file', 'view_file'], verb: 'reading' },
  write: {
    names: [
      ...['write_file', 'edit_file'],
      ...['write_to_file', 'replace_file_content', 'multi_replace_file_content', 'sed_file', 'notebook_edit'],
    ],
    verb: 'editing',
  },
  shell: { names: ['run_command'], verb: 'running' },
  search: { names: ['search_web'], verb: 'searching the web' },
  fetch: { names: ['read_url_content', 'read_url'], verb: 'fetching' },
  image: { names: ['generate_image'], verb: 'making an image' },
};
const TARGET_PARAMETERS = ['Path', 'TargetFile', 'AbsolutePath', 'NotebookPath', 'CommandLine', 'Url'];
const DESCRIPTION_LIMIT = 200;

export interface ToolCall {
  name: string;
  kind?: Kind;
  /** The path, command or address that it acts on. */
  target?: string;
}

export function toolCallOf({ tool_name, tool_info }: Step): ToolCall | undefined {
  const name = tool_name ?? tool_info?.name;
  if (!name) return undefined;
  return {
    name,
    kind: (Object.keys(TOOLS) as Kind[]).find((kind) => TOOLS[kind].names.includes(name)),
    target: TARGET_PARAMETERS.map((key) => tool_info?.parameters?.[key]).find((value) => typeof value === 'string'),
  };
}

/** The address of a page that this step fetched without an error. */
export function pageFetchedBy(step: Step): string | undefined {
  const { error, output = '', parameters = {} } = step.tool_info ?? {};
  if (toolCallOf(step)?.kind !== 'fetch' || step.state !== 'DONE' || error || /^\s*(error|failed)\b/i.test(output))
    return undefined;
  return Object.values(parameters).find((value): value is string => typeof value === 'string' && URL.canParse(value));
}

/** A few words for a progress line. */
export function describeStep(step: Step, cwd: string): string | undefined {
  const call = toolCallOf(step);
  if (!call) return step.text_delta ? 'answering' : undefined;
  const { name, kind, target = '' } = call;
  const shown = isWithin(cwd, target) ? target.slice(cwd.length + 1) : target;
  const description = kind ? `${TOOLS[kind].verb} ${shown}` : `using ${name}`;
  return description.slice(0, DESCRIPTION_LIMIT).replace(/\s+/g, ' ').trim();
}
