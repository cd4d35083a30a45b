const { stripVTControlCharacters } = require('node:util');

const ASSERTION_NAME = /Assert|Expect(ation)?Error|TestingLibraryElementError/;
const ASSERTION_TEXT =
  /^(Error: )?(expect[.(]|expected (number of|any number of) assertion|assert[.(]|Snapshot .* mismatched|plan expected|promise (resolved|rejected) )/;
const ASSERTION_LIBRARY =
  /node_modules\/(supertest|expect|expect\.js|should|unexpected|sinon|chai|@testing-library|@vitest\/(expect|snapshot))\//;
const FRAME = /^\s+at /;
const FOREIGN = /node_modules|[( ]node:|agy-gate-results-|\((<anonymous>|index \d+)\)|at <anonymous>/;

/** The kind and the words of what a test threw, which may be anything. Some runners keep only its printed form. */
function failureOf(error, file) {
  const printed = stripVTControlCharacters(String(error?.stack ?? error?.message ?? error));
  const lines = printed.split('\n');
  const frames = lines.filter((line) => FRAME.test(line));
  const name = String(error?.name ?? /^\w+/.exec(printed)?.[0]);
  const own = stripVTControlCharacters(String(error?.message ?? ''));
  const head = lines.filter((line) => !FRAME.test(line)).join('\n');
  const words = head.includes(own.trim()) ? head : `${name}: ${own}`;
  const [top = ''] = frames;
  const thrownByCheck = name === 'Error' && !error?.code && (top.includes(file) || ASSERTION_LIBRARY.test(top));
  const assertion =
    error?.code === 'ERR_ASSERTION' ||
    error?.matcherResult !== undefined ||
    ASSERTION_NAME.test(name) ||
    ASSERTION_TEXT.test(words) ||
    (thrownByCheck && !/timed out|time-?out of/i.test(words));
  const places = frames.filter((frame) => !FOREIGN.test(frame)).slice(0, 3);
  return { failure: assertion ? 'assertion' : 'error', message: [words.trimEnd(), ...places].join('\n') };
}

module.exports = { failureOf };
