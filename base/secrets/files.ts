// Files that are known by their names to hold credentials.

const CREDENTIALS = [
  /(^|\/)\.(env|envrc|dev\.vars)([._-][^/]*)?$|\.env$/i,
  /(^|\/)\.(pypirc|netrc|pgpass|htpasswd|git-credentials|s3cfg|vault-token|aws\/credentials)$/i,
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)(_sk)?$|\.(pem|key|p12|pfx|jks|keystore|ppk|tfstate)$/i,
];
/** Projects also commit these, with no secret in them. */
const SETTINGS = [
  /(^|\/)\.npmrc$|\.tfvars$/i,
  /(^|\/)\.(ssh|aws|gnupg|kube|docker)\/(id_[^/]*|credentials|config|config\.json)$/,
  /(^|\/)\.?(credentials|secrets?|client_secret[^/]*|service[-_]?account[^/]*)\.(json|ya?ml|toml|ini)$/i,
];
const TEMPLATE = /[./_-](example|sample|template|dist)(\.env)?$|^(example|sample)\.env$/i;
const TEMPLATE_OR_CODE =
  /[._-](example|sample|template|dist|defaults?|schema)(\.\w+)?$|\.(md|[cm]?[jt]sx?|py|rb|go|rs)$/i;

/** Whether anything in the file may be a secret, even if it is committed. */
export function holdsCredentials(path: string): boolean {
  return !TEMPLATE.test(path) && CREDENTIALS.some((pattern) => pattern.test(path));
}

/** For a file that git does not track, which is itself a sign of a secret. */
export function isCredentialFile(path: string): boolean {
  return !TEMPLATE_OR_CODE.test(path) && [...CREDENTIALS, ...SETTINGS].some((pattern) => pattern.test(path));
}
