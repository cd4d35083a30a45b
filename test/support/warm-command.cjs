// Runs the built command again and again in one process, which halves the cost of a job: most of a short run goes on
// loading and compiling. A run ends as the process would, when nothing is left to wait for.
const { Readable } = require('node:stream');

const bin = process.argv[2];

process.on('disconnect', () => process.exit());
process.on('message', ({ args, cwd, env, input }) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv = [process.execPath, bin, ...args];
  const stdin = Readable.from([Buffer.from(input)], { objectMode: false });
  Object.defineProperty(process, 'stdin', { value: stdin, configurable: true });
  const [stdout, stderr] = [process.stdout, process.stderr].map(capture);

  process.channel.unref();
  process.once('beforeExit', () => {
    process.channel.ref();
    process.send({ exitCode: process.exitCode ?? 0, stdout: stdout(), stderr: stderr() });
    process.exitCode = undefined;
    process.chdir('/');
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.removeAllListeners(signal);
  });
  delete require.cache[bin];
  require(bin);
});

function capture(stream) {
  const chunks = [];
  stream.removeAllListeners('error');
  stream._writev = undefined;
  stream._write = (chunk, encoding, done) => {
    chunks.push(Buffer.from(chunk, encoding));
    done();
  };
  return () =>
    Buffer.concat(chunks)
      .toString()
      .replace(/\r?\n$/, '');
}
