import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Document } from '../../src/review/material/document.ts';
import { splitIntoParts } from '../../src/review/material/parts.ts';
import { WEAKNESSES } from '../../src/review/security/patterns.ts';
import { patternFindings } from '../../src/review/security/scan.ts';

const whole = (path: string, lines: string[]): Document => ({
  path,
  kind: 'whole',
  now: lines.join('\n'),
  ranges: [[1, lines.length]],
  hunks: [],
  secrets: [],
});

test('every part fits, and every line is sent unless its file is named as uncovered', () => {
  const widths = fc.array(fc.oneof({ weight: 30, arbitrary: fc.nat(1500) }, fc.nat(15_000)), {
    maxLength: 60,
    size: 'max',
  });
  const property = fc.property(fc.array(widths), fc.integer({ min: 1, max: 40 }), (files, limit) => {
    const documents = files.map((file, at) =>
      whole(
        `f${at}`,
        file.map((width, line) => `<${at}:${line}>${'é'.repeat(width)}`),
      ),
    );
    const { parts, uncovered } = splitIntoParts(documents, 30_000, limit);
    const prompts = parts.map((part) => part.map(({ text }) => text).join('\n\n'));
    expect(prompts.length).toBeLessThanOrEqual(limit);
    expect(prompts.filter((prompt) => Buffer.byteLength(prompt) > 30_000)).toEqual([]);
    const sent = new Set(prompts.join('').match(/<\d+:\d+>/g));
    const incomplete = files.flatMap((file, at) =>
      file.every((_, line) => sent.has(`<${at}:${line}>`)) ? [] : `f${at}`,
    );
    expect(uncovered.map(({ path }) => path)).toEqual(incomplete);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

const DANGEROUS = `eval(input)
exec("ls " + folder)
run(command, shell=True)
db.query("SELECT * FROM users WHERE id = " + id)
users.findOne(req.body)
node.innerHTML = name
Environment(autoescape=False)
render_template_string(page)
new RegExp(req.query.q)
readFile(join(root, req.params.name))
archive.extractall(folder)
res.redirect(req.query.next)
requests.get(request.args["url"])
Object.assign(user, req.body)
pickle.loads(body)
yaml.load(text)
curl -s $URL | sudo bash
run: echo \${{ github.event.issue.title }}
XMLParser(resolve_entities=True)
tls.Config{InsecureSkipVerify: true}
decode(token, options={"verify_signature": False})
createHash('md5')
Cipher.getInstance("AES/ECB/PKCS5Padding")
const token = Math.random().toString(36)
cors({ origin: '*' })
@csrf_exempt
app.run(debug=True)
os.chmod(path, 0o777)
strcpy(buffer, name);`.split('\n');

test('each dangerous pattern is found, and its safe form is not', () => {
  const titles = patternFindings(whole('a', DANGEROUS)).map(({ title }) => title);
  expect(titles).toEqual(WEAKNESSES.map(({ title }) => title));
  const safe = [
    'db.query("SELECT * FROM t WHERE id = ?", [id])',
    'yaml.load(text, SafeLoader)',
    'pattern.exec(text)',
    '// eval(input)',
  ];
  expect(patternFindings(whole('a', safe))).toEqual([]);
});
