const LINE_LIMIT = 64 * 1024;
const TOTAL_LIMIT = 16 * 1024 * 1024;

/** Passes lines on to a log, saying where it cuts one and where it stops. */
export function boundedTranscript(write: (line: string) => void): (line: string) => void {
  let total = 0;
  return (line) => {
    if (total > TOTAL_LIMIT) return;
    const kept = line.length > LINE_LIMIT ? `${line.slice(0, LINE_LIMIT)} [the rest of this line is not kept]` : line;
    total += kept.length + 1;
    write(total > TOTAL_LIMIT ? '[later output is not kept]' : kept);
  };
}
