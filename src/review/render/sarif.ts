import type { Log, ReportingDescriptor, Result } from 'sarif';
import { bytesOfText } from '../../../base/git/path-bytes.ts';
import { VERSION } from '../../../base/package.ts';
import type { ReviewFinding, ReviewResult } from '../result.ts';
import { findingBlocks } from './markdown.ts';
import { levelOf, plainBody, shownLines } from './wording.ts';

/** The scores from which GitHub code scanning derives critical, high, medium and low. */
const SECURITY_SCORES = { critical: '9.5', high: '8.0', medium: '5.5', low: '2.0', nit: '0.1' };
const HELP = 'agy-gate checks that the quoted code is there. What is said of it is the opinion of a model.';
const BASELINE_STATES = { new: 'new', persisting: 'unchanged' } as const;

export function renderSarif(result: ReviewResult): string {
  const rules = new Map(result.findings.map(ruleOf).map((rule) => [rule.id, rule]));
  const problems = result.reasons.filter(({ code }) => code !== 'finding');
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'agy-gate', version: VERSION, semanticVersion: VERSION, rules: [...rules.values()] } },
        invocations: [
          {
            // A partial review must not read as a clean one, or a service closes alerts that still stand.
            executionSuccessful: problems.length === 0,
            exitCode: result.exit,
            toolExecutionNotifications: problems.map(({ code, path, message }) => ({
              level: 'warning',
              descriptor: { id: code },
              message: { text: withoutLinks(path ? `${path}: ${message}` : message) },
            })),
          },
        ],
        results: result.findings.map(resultOf),
        properties: { verdict: result.verdict },
      },
    ],
  };
  return JSON.stringify(log, undefined, 2);
}

/** A security score belongs to a rule rather than to a result, so each severity gets a rule of its own. */
function ruleOf({ category, cwe, severity }: ReviewFinding): ReportingDescriptor {
  const weakness = /\d+/.exec(cwe ?? '')?.[0];
  const name = weakness ? `CWE-${weakness}` : category.replace(/[^\p{L}\p{N}]+/gu, '-').slice(0, 60) || 'general';
  const tags = ['security', ...(weakness ? [`external/cwe/cwe-${weakness}`] : [])];
  return {
    id: `${name}/${severity}`,
    name,
    shortDescription: { text: `${name} (${severity})` },
    fullDescription: {
      text: `A model's finding of ${severity} severity, of the kind ${name}. The code that it quotes is real.`,
    },
    help: { text: HELP },
    defaultConfiguration: { level: levelOf({ gating: true, severity }) },
    ...((weakness || category === 'security') && {
      properties: { tags, 'security-severity': SECURITY_SCORES[severity] },
    }),
  };
}

function resultOf(finding: ReviewFinding): Result {
  const [startLine, endLine] = shownLines(finding);
  const { id, severity, priority, confidence, gating, side, status, reproduced } = finding;
  const uri = bytesOfText(finding.file).toString().split('/').map(encodeURIComponent).join('/');
  return {
    ruleId: ruleOf(finding).id,
    level: levelOf(finding),
    // reviewdog posts a message as Markdown, so it gets one in which a model's text stays text.
    message: {
      text: withoutLinks(`${finding.title}\n\n${plainBody(finding)}`),
      markdown: findingBlocks(finding).join('\n\n'),
    },
    locations: [
      { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region: { startLine, endLine } } },
    ],
    // GitHub's upload step works out `primaryLocationLineHash` itself, and warns about any other value there.
    partialFingerprints: { 'agyGateFinding/v1': id },
    baselineState: status && BASELINE_STATES[status],
    properties: { severity, priority, confidence, gating, side, reproduced },
  };
}

/** Even a plain SARIF message turns `[text](target)` into a link. */
function withoutLinks(text: string): string {
  return text.includes('](') ? text.replace(/[[\]\\]/g, '\\$&') : text;
}
