import { randomUUID } from 'node:crypto';
import { hasBash } from '../process/shell.ts';
import type { Node } from '../syntax.ts';
import { childrenOf, type Pipeline, pipelinesOf, wordsOf } from './syntax.ts';

/** Text to put in at an offset. Nothing is removed and no line is added, so the shell's own messages still fit. */
type Insertion = [offset: number, text: string];

/**
 * The script that runs `command` so that a failure on any line, or before a pipe, ends it with that status.
 * Conditions and negated pipelines keep their plain meaning, and a writer whose reader closed has not failed.
 * `set -eo pipefail` does none of these three, and overlooks a failure on the left of `&&`.
 */
export async function strictScript(command: string): Promise<string> {
  if (!/[\n;|]/.test(command.trim())) return command;
  const { readSyntax } = await import('../syntax.ts');
  const read = (root: Node): Insertion[] | undefined => (isMisread(root) ? undefined : checksWithin(root, command));
  // The grammar cannot read `!` before a compound command, so that is blanked, and looked up in the command itself.
  const readable = command.replace(/(?<![^\s;&|(])!(?=[ \t]+(\{|if|for|while|until|case)\s)/g, ' ');
  const insertions = hasBash() ? await readSyntax('bash', readable, read) : undefined;
  if (!insertions) return `set -e; ${/(^|\s)!\s/.test(command) ? '' : PIPEFAIL}${command}`;
  let script = command;
  for (const [offset, text] of insertions.sort(([a], [b]) => a - b).reverse()) {
    script = script.slice(0, offset) + text + script.slice(offset);
  }
  return `${helpers().replace(/\n\s*/g, ' ')} ${script}`;
}

function isMisread(root: Node): boolean {
  const reserved = /^([{}]|if|then|elif|else|fi|for|while|until|do|done|case|esac)$/;
  return root.hasError || root.descendantsOfType('command_name').some((name) => reserved.test(name?.text ?? ''));
}

const PIPEFAIL = '(set -o pipefail) 2>/dev/null && set -o pipefail; ';

/**
 * `__agy_check` ends the shell if a member of the last pipeline failed. `__agy_drain` follows each reader, and reads
 * on for a moment, so that a writer that is nearly done gives its true status. One that goes on writing is cut off
 * and excused, since it may report that as any error. Bash 3.2 tells a time-out of `read` only by the clock.
 */
function helpers(): string {
  const cut = `"\${TMPDIR:-/tmp}/agy-gate-cut-${randomUUID()}-"`;
  return `__agy_check() {
    local id=$1 place=0 failure=0 status; shift;
    for status in "$@"; do
      place=$((place + 1));
      if [ -e ${cut}"$id-$place" ]; then command -p rm -f ${cut}"$id-$place";
      elif [ "$status" != 0 ] && { [ "$status" != 141 ] || [ $place = $# ]; }; then failure=$status; fi;
    done;
    [ $failure = 0 ] || exit $failure;
  };
  __agy_drain() {
    local status=$? began=$SECONDS reads=0 asked piece;
    exec >&-;
    while asked=$SECONDS; read -r -t 10 -n 256 piece || { [ -n "\${piece-}" ] && [ $((SECONDS - asked)) -lt 9 ]; }; do
      piece=; reads=$((reads + 1));
      if [ $reads -gt 2000 ] || [ $((SECONDS - began)) -gt 2 ]; then : >${cut}"$1"; break; fi;
    done 2>/dev/null;
    return $status;
  };`;
}

const BLOCKS = new Set([
  ...['program', 'subshell', 'compound_statement', 'do_group', 'case_statement', 'case_item', 'if_statement'],
  ...['elif_clause', 'else_clause', 'for_statement', 'c_style_for_statement', 'while_statement'],
]);
const SIMPLE = /^(command|test_command|declaration_command|variable_assignments?|subshell)$/;
const CHAINS = /^(list|pipeline|negated_command|redirected_statement)$/;

/** A function's body and a substitution are left alone, since either may serve as a condition. */
function checksWithin(block: Node, command: string): Insertion[] {
  if (!BLOCKS.has(block.type) || block.text.startsWith('((')) return [];
  const all = childrenOf(block).filter(({ type }) => type !== 'comment');
  const looping = block.type.endsWith('for_statement') || block.type === 'while_statement';
  const children = looping ? all.slice(-1) : all.slice(all.findIndex(({ type }) => type === 'then') + 1);
  return children.flatMap((child, index) => {
    if (children[index + 1]?.type === '&') return [];
    const plain = !SIMPLE.test(child.type) && !CHAINS.test(child.type) && !negationBefore(child.startIndex, command);
    if (plain) return checksWithin(child, command);
    const next = children.slice(index + 1).find(({ isNamed }) => isNamed);
    const examined = next && statusExaminedBy(next);
    return examined === 'PIPESTATUS' ? [] : checksOf(pipelinesOf(child), examined === '?', command);
  });
}

/** As in `tests; status=$?`. Merely printing the status does not deal with it. */
function statusExaminedBy({ text }: Node): string | undefined {
  return /^(?!(?:echo|printf)\s)[^\n;]*?\$\{?(\?|PIPESTATUS)/.exec(text)?.[1];
}

/** Where the status is `examined`, the check runs in a subshell, and so sets it without ending the script. */
function checksOf(pipelines: Pipeline[], examined: boolean, command: string): Insertion[] {
  const lastAlternative = pipelines.findLastIndex(({ joint }) => joint === '||');
  return pipelines.flatMap((pipeline, index): Insertion[] => {
    const { members } = pipeline;
    const negation = negationBefore(pipeline.start, command);
    const start = pipeline.start - negation.length;
    const last = members.at(-1);
    if (!last || index <= lastAlternative || isGuard(pipeline, pipelines[index + 1])) return [];
    const checked = (inner: Insertion[], statuses: string): Insertion[] => [
      [start, '{ '],
      ...inner,
      [last.end, examined ? `; (__agy_check ${start} ${statuses}); }` : `; __agy_check ${start} ${statuses}; }`],
    ];
    if (pipeline.negated || negation) return checked([], '$?');
    const inner = members.flatMap((member, place): Insertion[] => {
      const within = checksWithin(member.node, command);
      if (place === 0) return within;
      return [[member.start, '{ '], ...within, [member.end, `; __agy_drain ${start}-${place}; }`]];
    });
    return checked(inner, `"\${PIPESTATUS[@]}"`);
  });
}

const negationBefore = (offset: number, command: string): string =>
  /![ \t]+$/.exec(command.slice(0, offset))?.[0] ?? '';

const QUESTION = /^(\[|\(\(|(test|[ef]?grep|rg|which|type|hash|command -v)\s)/;

/** `[ -f x ] && use x` and `found && exit 1` ask a question, and "no" is not a failure. */
function isGuard({ members, negated }: Pipeline, next?: Pipeline): boolean {
  const consequence = next?.members[0]?.node;
  if (!consequence) return false;
  const leaves = /^(exit|break|continue)$/.test(wordsOf(consequence)[0] ?? '') && !/^exit( 0)?$/.test(consequence.text);
  const complains = consequence.type === 'compound_statement' && /\bexit [1-9]/.test(consequence.text);
  return leaves || complains || (!negated && QUESTION.test(members.at(-1)?.node.text ?? ''));
}
