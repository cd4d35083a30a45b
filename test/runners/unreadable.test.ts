import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from './support.ts';

test.each(['go', 'cargo', 'mvn', 'gradle', 'pytest'])('a %s that is something else is not measured', async (name) => {
  const { root, observe } = project({ [`bin/${name}`]: '#!/bin/sh\n' });
  chmodSync(join(root, 'bin', name), 0o755);
  expect(await observe(`bin/${name} test`)).toMatchObject({ exit: 0, output: '', reports: [] });
});
