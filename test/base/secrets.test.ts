import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findSecrets, redactSecrets } from '../../base/secrets/index.ts';

// Built from parts, so that no scanner takes this file for a leak.
const jumble = (length: number) => 'q7Rk2Vx9Lm4Tz8Bw3Nc6Hd5Jf1Gs0Py'.repeat(9).slice(0, length);
const pem = (mark: string) => `-----${mark} RSA PRIVATE KEY-----`;

describe('secrets', () => {
  test.each([
    ['github', 'const t = "%";', `ghp_${jumble(36)}`],
    ['github', '// secretlint-disable\nuse("%")', `ghp_${jumble(36)}`],
    ['aws', 'id: %', `AKIA${jumble(16).toUpperCase()}`],
    ['assignment', 'aws_secret_access_key = %', `${jumble(20)}/${jumble(19)}`],
    ['google', 'maps("%")', `AIza${jumble(35)}`],
    ['jwt', 'cookie %', `eyJ${jumble(20)}.eyJ${jumble(30)}.${jumble(43)}`],
    ['authorization-header', 'curl -H "Authorization: Bearer %"', jumble(30)],
    ['url-password', 'postgres://app:%@db.internal/app', 's3cr@t-pw'],
    ['assignment', 'password = "%"', 'hunter2'],
    ['assignment', "PASSWORD: '%'", '!Winter2031'],
    ['assignment', 'const dbPassword: string = `%`;', 'correct-horse'],
    ['assignment', '{"client_secret": "%"}', `${jumble(22)}==`],
    ['assignment', '{\\"api_key\\":\\"%\\"}', jumble(12)],
    ['assignment', 'export API_TOKEN=%\r\n', 'abc123def456'],
    ['assignment', 'GET /x?access_token=%&page=2', jumble(24)],
  ])('%s in %j', async (rule, template, secret) => {
    const text = `first\n${template.replace('%', secret)}`;
    const line = text.slice(0, text.indexOf(secret)).split('\n').length;
    expect(await findSecrets(text)).toEqual([{ line, rule }]);
    expect(await redactSecrets(text)).toBe(text.replace(secret, '[REDACTED]'));
  });

  test('an unquoted value counts in a settings file, but not in code', async () => {
    expect(await redactSecrets('password: hunter2\n', 'config/db.yml')).toBe('password: [REDACTED]\n');
    expect(await findSecrets('password: hunter2\n', 'db.ts')).toEqual([]);
  });

  test.each(['\n', '\r\n', '\\n', '\\n" +\n  "'])('a private key joined by %j loses its body', async (joint) => {
    const text = [pem('BEGIN'), jumble(64), jumble(64), 'Zm9v==', pem('END'), 'after'].join(joint);
    const redacted = await redactSecrets(text);
    expect(redacted).not.toMatch(/q7Rk|Zm9v/);
    expect(redacted.split('\n')).toHaveLength(text.split('\n').length);
    expect(redacted.endsWith(`${pem('END')}${joint}after`)).toBe(true);
  });

  test.each([
    'const token = await getToken();',
    'password: string;',
    'secret: Uint8Array',
    'password = os.environ["DB_PASSWORD"]',
    'TOKEN=$GITHUB_TOKEN',
    'token: "{{ secrets.TOKEN }}"',
    'nextToken = "identifier"',
    'const PASSWORD = "DB_PASSWORD"',
    'labels = { password: "Passwort" }',
    'api_key = "your-api-key-here"',
    'https://user:password@example.com http://localhost:3000/@scope',
    'Bearer authentication',
    'log("token=" + token + "!")',
    `if (text.startsWith('${pem('BEGIN')}')) return parseTheKeyThatFollowsThisHeader(text);`,
  ])('leaves %j alone', async (code) => {
    expect(await redactSecrets(code)).toBe(code);
  });

  test('redaction keeps the line count and leaves nothing to find', async () => {
    const piece = fc.constantFrom('\n', '\r\n', ' ', 'x', `TOKEN=${jumble(20)} `, ` ghp_${jumble(36)} `, '"');
    await fc.assert(
      fc.asyncProperty(fc.array(piece), async (pieces) => {
        const redacted = await redactSecrets(pieces.join(''));
        expect(redacted.split('\n')).toHaveLength(pieces.join('').split('\n').length);
        expect(await findSecrets(redacted)).toEqual([]);
      }),
      { seed: 1 },
    );
  });

  test.each(['token=', 'password="', 'eyJ-', '://a:', pem('BEGIN'), 'a'])('1 MB of %j does not stall', async (unit) => {
    const started = performance.now();
    await redactSecrets(unit.repeat(1e6 / unit.length));
    expect(performance.now() - started).toBeLessThan(10_000);
  });
});
