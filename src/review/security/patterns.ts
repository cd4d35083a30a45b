import type { Severity } from '../../../gate/grounding/index.ts';

export interface Weakness {
  title: string;
  cwe: number;
  owasp: string;
  severity: Severity;
  fix: string;
  /** Tried on one line at a time. */
  regex: RegExp;
}

export const OWASP = {
  access: 'A01:2021 Broken Access Control',
  crypto: 'A02:2021 Cryptographic Failures',
  injection: 'A03:2021 Injection',
  configuration: 'A05:2021 Security Misconfiguration',
  authentication: 'A07:2021 Identification and Authentication Failures',
  integrity: 'A08:2021 Software and Data Integrity Failures',
  forgery: 'A10:2021 Server-Side Request Forgery',
};

/** Matches a call to one of `sinks` whose arguments read from a web request. */
const fedByRequest = (sinks: string): RegExp =>
  new RegExp(
    String.raw`\b(?:${sinks})\(.{0,200}(?:\breq(?:uest)?\.(?:query|params|body|args|form|GET|POST|getParameter)|\br\.(?:URL|FormValue)|\$_(?:GET|POST|REQUEST))`,
  );

export const WEAKNESSES: Weakness[] = [
  {
    title: 'Text is evaluated as code',
    cwe: 95,
    owasp: OWASP.injection,
    severity: 'high',
    fix: 'Parse the data, or choose from a fixed table.',
    regex: /(?<![\w.$])(?:eval|exec)\(\s*[^'"`\s)]|\bnew Function\(|\bvm\.runIn\w+\(/,
  },
  {
    title: 'A shell command is built from text',
    cwe: 78,
    owasp: OWASP.injection,
    severity: 'high',
    fix: 'Pass the arguments as a list, without a shell.',
    regex:
      /\b(?:exec|execSync|system|popen|shell_exec|passthru)\(.{0,200}(?:\$\{|["'`]\s*[+%.]\s*[\w$(])|\bos\.(?:system|popen)\((?:f["']|\w)/,
  },
  {
    title: 'A process is started through a shell',
    cwe: 78,
    owasp: OWASP.injection,
    severity: 'medium',
    fix: 'Start the program directly.',
    regex: /\bshell\s*[=:]\s*[Tt]rue|Command(?:::new)?\("(?:ba)?sh"/,
  },
  {
    title: 'SQL is built from text',
    cwe: 89,
    owasp: OWASP.injection,
    severity: 'high',
    fix: 'Use a parameterised query.',
    regex:
      /(?:["'`](?:select\b.{0,200}\bfrom|insert into|update \w+ set|delete from)\b.{0,200}(?:\$\{|["'`]\s*(?:\+|%|\.format\()\s*[\w(])|(?:\bf|Sprintf\(|format!\()["'](?:select|insert|update|delete) .{0,200}[{%])/i,
  },
  {
    title: 'A request shapes a NoSQL query',
    cwe: 943,
    owasp: OWASP.injection,
    severity: 'high',
    fix: 'Copy the expected fields, checking their types.',
    regex: /\$where\b|\.find(?:One)?\(\s*req\.(?:body|query)\s*\)/,
  },
  {
    title: 'HTML is written without escaping',
    cwe: 79,
    owasp: OWASP.injection,
    severity: 'medium',
    fix: 'Set text instead, or sanitise the markup.',
    regex:
      /\.(?:inner|outer)HTML\s*\+?=\s*[^='"\s]|dangerouslySetInnerHTML|document\.write\(|\bv-html=|\bmark_safe\(|template\.HTML\(/,
  },
  {
    title: 'Template escaping is switched off',
    cwe: 79,
    owasp: OWASP.injection,
    severity: 'medium',
    fix: 'Keep escaping on.',
    regex: /autoescape\s*[=:]\s*[Ff]alse|\|\s*safe\s*\}\}/,
  },
  {
    title: 'A template is built from text',
    cwe: 1336,
    owasp: OWASP.injection,
    severity: 'high',
    fix: 'Render a fixed template with the text as a variable.',
    regex: /render_template_string\((?:f["']|\w)/,
  },
  {
    title: 'A request shapes a regular expression',
    cwe: 1333,
    owasp: OWASP.injection,
    severity: 'medium',
    fix: 'Escape the text first.',
    regex: fedByRequest(String.raw`RegExp|re\.compile|Pattern\.compile`),
  },
  {
    title: 'A request shapes a file path',
    cwe: 22,
    owasp: OWASP.access,
    severity: 'high',
    fix: 'Resolve the path and check that it stays in its folder.',
    regex: fedByRequest(
      'open|Open|readFile|readFileSync|ReadFile|createReadStream|sendFile|send_file|File|file_get_contents',
    ),
  },
  {
    title: 'An archive is unpacked unchecked',
    cwe: 22,
    owasp: OWASP.access,
    severity: 'medium',
    fix: 'Refuse entries that leave the folder.',
    regex: /\.extractall\((?!.{0,200}filter=)/,
  },
  {
    title: 'A request chooses where to redirect',
    cwe: 601,
    owasp: OWASP.access,
    severity: 'medium',
    fix: 'Allow only known destinations.',
    regex: fedByRequest('redirect|Redirect|sendRedirect'),
  },
  {
    title: 'A request chooses what the server fetches',
    cwe: 918,
    owasp: OWASP.forgery,
    severity: 'high',
    fix: 'Allow only known hosts.',
    regex: fedByRequest(String.raw`fetch|axios(?:\.\w+)?|requests\.\w+|urlopen|http\.[Gg]et`),
  },
  {
    title: 'A request is merged into an object',
    cwe: 1321,
    owasp: OWASP.integrity,
    severity: 'medium',
    fix: 'Copy only the expected keys.',
    regex: fedByRequest(String.raw`Object\.assign|merge|defaultsDeep`),
  },
  {
    title: 'Objects are deserialised',
    cwe: 502,
    owasp: OWASP.integrity,
    severity: 'high',
    fix: 'Use a format that holds only data, such as JSON.',
    regex: /\b(?:pickle|marshal|Marshal|dill)\.loads?\(|\bunserialize\(|new (?:ObjectInputStream|BinaryFormatter)\(/,
  },
  {
    title: 'YAML is loaded unsafely',
    cwe: 502,
    owasp: OWASP.integrity,
    severity: 'high',
    fix: 'Use safe_load.',
    regex: /\byaml\.(?:unsafe_)?load\((?!.{0,200}Safe)/,
  },
  {
    title: 'A download is piped to a shell',
    cwe: 494,
    owasp: OWASP.integrity,
    severity: 'medium',
    fix: 'Pin it, and check its digest before running it.',
    regex: /\b(?:curl|wget) [^|]{1,300}\|\s*(?:sudo )?(?:ba|z)?sh\b/,
  },
  {
    title: "A workflow expands an outsider's text",
    cwe: 94,
    owasp: OWASP.injection,
    severity: 'high',
    fix: 'Pass it through an environment variable.',
    regex: /(?:run:|echo ).{0,200}\$\{\{\s*github\.(?:head_ref|event\.[\w.]+\.(?:title|body|message))/,
  },
  {
    title: 'XML entities are resolved',
    cwe: 611,
    owasp: OWASP.configuration,
    severity: 'high',
    fix: 'Switch external entities off.',
    regex: /resolve_entities\s*=\s*True|\bnoent\s*:\s*true|LIBXML_NOENT|DtdProcessing\.Parse/,
  },
  {
    title: 'Certificates are not verified',
    cwe: 295,
    owasp: OWASP.authentication,
    severity: 'high',
    fix: 'Verify them, trusting a private authority if need be.',
    regex:
      /\bverify\s*=\s*False|rejectUnauthorized\s*:\s*false|InsecureSkipVerify\s*:\s*true|danger_accept_invalid_certs\(true|NODE_TLS_REJECT_UNAUTHORIZED\W{1,5}0/,
  },
  {
    title: "A token's signature is not verified",
    cwe: 347,
    owasp: OWASP.authentication,
    severity: 'high',
    fix: 'Verify it with a fixed algorithm.',
    regex: /verify_signature["']\s*:\s*False|\balg(?:orithms?)?\W{1,6}none["']|\bParseUnverified\(/,
  },
  {
    title: 'A broken hash is used',
    cwe: 328,
    owasp: OWASP.crypto,
    severity: 'low',
    fix: 'Use SHA-256, or Argon2 for passwords.',
    regex: /(?:createHash|getInstance)\(["'](?:md5|sha-?1)["']|hashlib\.(?:md5|sha1)\(|\b(?:md5|sha1)\.(?:New|Sum)\(/i,
  },
  {
    title: 'A broken cipher or mode is used',
    cwe: 327,
    owasp: OWASP.crypto,
    severity: 'medium',
    fix: 'Use AES-GCM or ChaCha20-Poly1305.',
    regex: /MODE_ECB|\/ECB\/|aes-\d+-ecb|getInstance\("(?:DES|RC4)|\b(?:des|rc4)\.NewCipher\(/,
  },
  {
    title: 'A secret comes from a predictable generator',
    cwe: 338,
    owasp: OWASP.crypto,
    severity: 'medium',
    fix: "Use the platform's cryptographic generator.",
    regex:
      /(?:token|secret|password|nonce|salt|session)\w*.{0,80}(?:Math\.random\(|\brandom\.(?:random|randint|choices?)\(|new Random\()/i,
  },
  {
    title: 'Any origin is allowed',
    cwe: 942,
    owasp: OWASP.configuration,
    severity: 'low',
    fix: 'List the origins.',
    regex: /(?:Access-Control-Allow-Origin|\borigins?|allow_origins)\W{1,6}\*["']/,
  },
  {
    title: 'Protection against request forgery is off',
    cwe: 352,
    owasp: OWASP.access,
    severity: 'medium',
    fix: 'Keep it on for whatever changes state.',
    regex: /@csrf_exempt|csrf\(\)\.disable\(|CSRF_ENABLED\W{1,6}False/,
  },
  {
    title: 'Debug mode is on',
    cwe: 489,
    owasp: OWASP.configuration,
    severity: 'medium',
    fix: 'Read it from the environment, off by default.',
    regex: /\.run\(.{0,200}debug\s*=\s*True|^DEBUG\s*=\s*True/,
  },
  {
    title: 'Everyone may write to a file',
    cwe: 732,
    owasp: OWASP.access,
    severity: 'medium',
    fix: 'Grant only what is needed.',
    regex: /\b[Cc]hmod\w*\b.{0,100}\b(?:0o?)?(?:777|666)\b/,
  },
  {
    title: 'A buffer is filled without a bound',
    cwe: 120,
    owasp: OWASP.injection,
    severity: 'high',
    fix: 'Use a function that takes the size, such as snprintf.',
    regex: /(?<![\w.])(?:gets|strcpy|strcat)\(/,
  },
];
