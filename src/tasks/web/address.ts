import ipaddr from 'ipaddr.js';
import { type Reason, usageError } from '../../../base/outcome.ts';
import { findSecrets } from '../../../base/secrets/index.ts';

const PRIVATE_NAME = /(^|\.)(localhost|localdomain|local|internal|intranet|private|corp|lan|home|home\.arpa)$|^[^.]*$/;
const WITH_SCHEME = /(?<![a-z0-9+.-])[a-z][a-z0-9+.-]{0,30}:[/\\]{2}[^\s<>"`]+/gi;
/** Schemes that need no slashes. Others cannot be told from `site:example.com` or `std::vector`. */
const LONE_URL =
  /^([a-z][a-z0-9+.-]*:[/\\]\S*|(https?|s?ftp|file|data|javascript|mailto|blob|about|view-source):\S+)$/i;
const LONE_HOST = /^(localhost|\d+(\.\d+){3}|\[[\da-f:.]+\])(:\d+)?(\/\S*)?$/i;

/** Why agy must not be sent to an address. It is judged as written: no name is looked up. */
export function objectionTo(address: string): Reason | undefined {
  if (!URL.canParse(address)) return { code: 'bad_url', message: 'A URL is malformed.' };
  const { protocol, username, password, hostname } = new URL(address);
  if (protocol !== 'http:' && protocol !== 'https:') {
    return { code: 'url_scheme', message: `Only http and https URLs are allowed, not ${protocol}.` };
  }
  // Parsers disagree on whether a backslash ends the host, and so on what an @ after it means.
  if (username || password || /^[^:]*:[/\\]*[^/?#]*@/.test(address)) {
    return { code: 'url_credentials', message: 'A URL holds a user name or password.' };
  }
  return isPublic(hostname) ? undefined : { code: 'url_private', message: `${hostname} is not a public address.` };
}

/** The URL parser has already turned hexadecimal, octal and whole-number addresses into dotted ones. */
function isPublic(hostname: string): boolean {
  const host = hostname.replace(/^\[|\]$|\.+$/g, '');
  if (!ipaddr.isValid(host)) return !PRIVATE_NAME.test(host);
  const address = ipaddr.process(host);
  // All global IPv6 addresses are in 2000::/3.
  return address.range() === 'unicast' && (address.kind() === 'ipv4' || address.match(ipaddr.parseCIDR('2000::/3')));
}

/** The address, if that is all that a query is. */
export function loneAddress(query: string): string | undefined {
  const text = query.trim();
  if (LONE_HOST.test(text)) return `http://${text}`;
  return LONE_URL.test(text) ? text : undefined;
}

/** agy may fetch any URL that it is shown, so those inside a question count too. */
export async function requirePublicAddresses(query: string): Promise<void> {
  const lone = loneAddress(query);
  for (const address of lone ? [lone] : (query.match(WITH_SCHEME) ?? []).map(withoutPunctuation)) {
    const objection = objectionTo(address) ?? (await secretIn(address));
    if (!objection) continue;
    const remedy = lone ? 'Give a public URL.' : 'Leave that URL out of the question.';
    throw usageError(objection.code, `${objection.message} ${remedy}`);
  }
}

function withoutPunctuation(address: string): string {
  const trimmed = address.replace(/[.,;:!?')*]{1,9}$/, '');
  return URL.canParse(trimmed) ? trimmed : trimmed.replace(/[\])].*/, '');
}

async function secretIn(address: string): Promise<Reason | undefined> {
  return (await findSecrets(address)).length > 0
    ? { code: 'url_credentials', message: 'A URL holds a secret.' }
    : undefined;
}
