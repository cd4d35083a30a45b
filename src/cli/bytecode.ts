/** Where a bundle's bytecode is kept. V8's own check does not tell one build of Node from another, so the name does. */
export function bytecodeFile(bundle: string): string {
  return `${bundle}.${process.version}-${process.platform}-${process.arch}.v8`;
}
