/** The kit cannot judge anything: it is damaged, or this machine cannot build a fixture. Never the gate's fault. */
export class KitError extends Error {
  override readonly name = 'KitError';
  readonly code: 'kit_damaged' | 'fixture_unbuildable';
  readonly files: { path: string; message: string }[];

  constructor(code: KitError['code'], message: string, files: KitError['files'] = []) {
    super(message);
    this.code = code;
    this.files = files;
  }
}
