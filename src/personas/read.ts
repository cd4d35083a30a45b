import { basename, dirname, extname, resolve } from 'node:path';
import { sha256 } from '../../base/files.ts';
import { messageOf, usageError } from '../../base/outcome.ts';
import { readReceipt } from '../../gate/receipt.ts';
import { parseYaml, readText } from '../config/yaml.ts';
import { EVIDENCE_VERDICTS, type JobMode, PersonaFrontMatterSchema } from './schema.ts';

export interface Persona {
  name: string;
  description: string;
  modes: JobMode[];
  read_only: boolean;
  evidence: keyof typeof EVIDENCE_VERDICTS;
  file: string;
  /** Of the file's text, without a byte-order mark and with LF line endings. */
  sha256: string;
  instructions: string;
}

/** It heads every prompt, and has to leave room for the task. */
const INSTRUCTIONS_LIMIT_BYTES = 16_000;
const FRONT_MATTER = /^(\s*---[ \t]*\n(?:.*\n)*?)---[ \t]*(?:\n|$)/;
const CODE = 'bad_persona';

export async function readPersona(path: string): Promise<Persona> {
  const file = resolve(path);
  const text = (await readText(file, CODE)).replace(/\r\n?/g, '\n');
  const [head, yaml] = FRONT_MATTER.exec(text) ?? [];
  if (head === undefined || yaml === undefined) {
    throw usageError(CODE, `${file} must start with front matter between two --- lines, holding a description.`);
  }
  const header = parseYaml(yaml, file, PersonaFrontMatterSchema, CODE);
  const { name = basename(file, extname(file)), description, modes, evidence, receipt } = header;
  const instructions = text.slice(head.length).trim();
  if (instructions === '' || Buffer.byteLength(instructions) > INSTRUCTIONS_LIMIT_BYTES) {
    throw usageError(
      CODE,
      `${file} needs 1 to ${INSTRUCTIONS_LIMIT_BYTES} bytes of instructions below its front matter.`,
    );
  }
  await requireEvidence(file, name, evidence, receipt);
  return {
    name,
    ...{ description, modes, read_only: !modes.includes('edit'), evidence, file, sha256: sha256(text), instructions },
  };
}

async function requireEvidence(
  file: string,
  name: string,
  evidence: Persona['evidence'],
  path: string | undefined,
): Promise<void> {
  const verdict = EVIDENCE_VERDICTS[evidence];
  if (verdict === undefined) return;
  const rule = `${file} claims ${evidence}, which needs \`receipt:\` to name the receipt of an agy job with this persona that was ${verdict}.`;
  if (path === undefined) throw usageError(CODE, rule);
  const receipt = await readReceipt(resolve(dirname(file), path)).catch((error: unknown) => {
    throw usageError(CODE, `${rule} ${messageOf(error)}`);
  });
  if (!receipt.worker?.persona || receipt.worker.persona.name !== name || receipt.verdict !== verdict)
    throw usageError(CODE, `${rule} ${path} is not one.`);
}
