import type { Node } from '../syntax.ts';

/** One command of a pipeline, with its redirections but without the text of a here-document. */
export interface Member {
  node: Node;
  start: number;
  end: number;
}

export interface Pipeline {
  members: Member[];
  start: number;
  negated: boolean;
  /** What joins it to the next pipeline of its statement. */
  joint?: '&&' | '||';
}

const GROUPINGS = new Set(['list', 'pipeline', 'negated_command', 'redirected_statement', 'heredoc_redirect']);
const IGNORED = new Set(['comment', 'heredoc_body', 'heredoc_end']);

export function childrenOf(node: Node): Node[] {
  return node.children.filter((child) => child !== null);
}

/** The grammar nests `!`, redirections and here-documents in its own way, so the shell's order is rebuilt from tokens. */
export function pipelinesOf(statement: Node): Pipeline[] {
  const pipelines: Pipeline[] = [];
  let pipeline: Pipeline | undefined;
  let member: Member | undefined;
  for (const node of tokensOf(statement)) {
    if (!pipeline) {
      pipeline = { members: [], start: node.startIndex, negated: false };
      pipelines.push(pipeline);
    }
    if (node.type === '&&' || node.type === '||') {
      pipeline.joint = node.type;
      pipeline = member = undefined;
    } else if (node.type === '|' || node.type === '|&') {
      member = undefined;
    } else if (node.type === '!') {
      pipeline.negated = true;
    } else if (member) {
      member.end = node.endIndex;
    } else {
      member = { node, start: node.startIndex, end: node.endIndex };
      pipeline.members.push(member);
    }
  }
  return pipelines;
}

function tokensOf(node: Node): Node[] {
  if (IGNORED.has(node.type)) return [];
  return GROUPINGS.has(node.type) ? childrenOf(node).flatMap(tokensOf) : [node];
}

/** A simple command's program and arguments. A word that the shell would expand is undefined. */
export function wordsOf(command: Node): (string | undefined)[] {
  const name = command.childForFieldName('name')?.firstChild;
  return name ? [name, ...command.childrenForFieldName('argument')].map((word) => literal(word)) : [];
}

function literal(word: Node | null): string | undefined {
  if (word?.type === 'raw_string') return word.text.slice(1, -1);
  if (word?.type === 'string') return /[$`\\]/.test(word.text) ? undefined : word.text.slice(1, -1);
  return word && !/[$`\\*?[{~'"]/.test(word.text) ? word.text : undefined;
}
