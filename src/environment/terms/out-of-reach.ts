import { createServer } from 'node:net';
import { hasCode } from '../../../base/files.ts';
import { hiddenPathAdvice } from '../../../base/sandbox/denied.ts';
import { linkInEnvironment, wrongCode } from '../checkout-links.ts';
import { type Diagnosis, filesMatching } from './case.ts';

const SERVERS: Record<string, string> = {
  3306: 'MySQL',
  5432: 'PostgreSQL',
  5672: 'RabbitMQ',
  6379: 'Redis',
  9092: 'Kafka',
  9200: 'Elasticsearch',
  11211: 'memcached',
  27017: 'MongoDB',
};
const REFUSED = /ECONNREFUSED|connection refused|\.s\.PGSQL\.|(couldn't|failed to) connect to/i;
/** An address with no host, or with the one that stands for any, is this machine's too. */
const LOCAL_PORT =
  /(?:localhost|127\.0\.0\.1|::1\]?|\b0\.0\.0\.0|\[::\]|\btcp[46]? (?=:)|\.s\.PGSQL)(?:[:./]|["')\s,]+(?:\(\S+ )?(?:port[ =])?)(\d{2,5})\b/;
const SERVES = String.raw`[lL]isten(AndServe)? *\(|\bbind *\(|[sS]erver *\(|\b(serve|serve_forever|spawn|fork|Popen) *\(`;

export const absentServer: Diagnosis = async ({ text, command, tree, workspace }) => {
  if (/(connect to|find) (the |a valid )?Docker/i.test(text)) {
    const cure =
      "A job cannot reach it, since it is a way out of the sandbox. Start the tests' servers under services instead.";
    return { code: 'service_missing', message: `\`${command}\` needs Docker. ${cure}` };
  }
  if (!REFUSED.test(text)) return undefined;
  const lines = text.split('\n');
  const port = LOCAL_PORT.exec([...lines.filter((line) => REFUSED.test(line)), ...lines].join('\n'))?.[1];
  if (port === undefined && !/ECONNREFUSED|Errno (111|61)\b/.test(text)) return undefined;
  const { git } = workspace.checkout;
  // A server of the project's own that fails to start may be the very bug.
  const own = port && SERVERS[port] ? [] : await filesMatching(git, tree, ['-E', '-e', SERVES]);
  if (own.length > 0) {
    const mentions = port && (await isInUse(Number(port))) && (await filesMatching(git, tree, ['-w', '-e', port]));
    if (!mentions || mentions.some((path) => own.includes(path))) return undefined;
  }
  const server = port ? `${SERVERS[port] ?? 'a server'} on port ${port}` : 'a server';
  const cure =
    "A job has a loopback of its own. Start the server with --service, or under services in .agy-gate.yaml, or pass --network to use this machine's.";
  return { code: 'service_missing', message: `\`${command}\` could not connect to ${server}. ${cure}` };
};

/** Learnt without connecting, so that the user's server notices nothing. */
function isInUse(port: number): Promise<boolean> {
  if (port > 65_535) return Promise.resolve(false);
  return new Promise((resolve) => {
    const server = createServer().once('error', (error) => resolve(hasCode(error, 'EADDRINUSE')));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(false)));
  });
}

const OFFLINE =
  /\bENOTFOUND|EAI_AGAIN|network is unreachable|resolve host|name resolution|UnknownHostException|dial tcp: lookup|in offline mode|--offline was specified/i;

export const noNetwork: Diagnosis = ({ text, command, plan }) => {
  if (!plan.worker.sandbox || plan.network || !OFFLINE.test(text)) return undefined;
  const cure = 'Download what it needs in setup, or pass --network.';
  return { code: 'network_needed', message: `\`${command}\` needs the network, which verifiers do not have. ${cure}` };
};

export const readOnlyPlace: Diagnosis = ({ text, command, plan }) => {
  const line = text.split('\n').find((each) => /read-only file system/i.test(each));
  if (!plan.worker.sandbox || line === undefined) return undefined;
  const cure = 'Add the folder to sandbox_write in your own configuration.';
  return {
    code: 'path_read_only',
    message: `\`${command}\` writes outside the job's folders. ${cure}\n${line.trim().slice(0, 300)}`,
  };
};

export const ownCheckout: Diagnosis = ({ text, command, env, plan: { origin } }) => {
  const link = linkInEnvironment(env, [command], origin.root);
  if (link !== undefined) return wrongCode(link).reasons[0];
  if (
    ![text, command].some((each) =>
      each
        .split(origin.root)
        .slice(1)
        .some((rest) => !/^[\w-]/.test(rest)),
    )
  )
    return undefined;
  const message = `\`${command}\` points at your own checkout, ${origin.root}, which jobs must not use. Use relative paths and --setup.`;
  return { code: 'link_to_checkout', message };
};

export const hiddenPath: Diagnosis = (failed) => hiddenPathAdvice(failed.text, failed.sandbox());
