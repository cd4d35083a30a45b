import { quote } from 'shell-quote';
import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { type Ecosystem, manifestOf, type Project, type Proposal, textOf } from './project.ts';

const table = z.record(z.string(), z.unknown()).optional();
const PyprojectSchema = z.object({
  project: z.object({ 'optional-dependencies': table }).optional(),
  'build-system': table,
  'dependency-groups': table,
  tool: z.object({ uv: table, poetry: z.object({ group: table }).optional() }).optional(),
});
type Pyproject = z.infer<typeof PyprojectSchema>;

/** What a tool installs, and how a command is then run among it. */
type Environment = Pick<Proposal, 'toolchain' | 'setup'> & { python: string };

const PYTEST = /\bpytest/;
const TEST_LIST = /^(tests?|testing)$/;
const REQUIREMENTS = /^(requirements([-_/](dev|tests?|testing))?|(dev|tests?)[-_]requirements)\.txt$/;
const PIP = '.venv/bin/pip install';

export const python: Ecosystem = {
  markers: ['pyproject.toml', 'setup.py', 'requirements.txt', 'requirements-dev.txt', 'pytest.ini', 'tox.ini'],
  async propose(project) {
    const { files } = project;
    const pyproject = await manifestOf(project, 'pyproject.toml', parseToml, PyprojectSchema);
    const { python, ...installed } = await environmentOf(project, pyproject);
    const isDjango = files.has('manage.py') && !(await mentionsPytest(project));
    return { ...installed, verify: [`${python} ${isDjango ? 'manage.py test' : await pytestArguments(project)}`] };
  },
};

const FOUND_BY_PYTEST = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const OTHER_TESTS = /(^|\/)(test[^/]*|[^/]*_tests)\.py$/;
const PYTEST_SETTINGS = ['pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini'];

/** Left to itself, pytest finds nothing in a project whose tests are in `test.py` or `tests.py`. */
async function pytestArguments(project: Project): Promise<string> {
  const has = (pattern: RegExp): boolean => [...project.files].some((path) => pattern.test(path));
  const settings = await Promise.all(PYTEST_SETTINGS.map((name) => textOf(project, name)));
  const findsNone = !has(FOUND_BY_PYTEST) && has(OTHER_TESTS) && !settings.some((text) => /^python_files/m.test(text));
  return findsNone ? "-m pytest -o 'python_files=test*.py *_test.py *_tests.py'" : '-m pytest';
}

async function environmentOf(project: Project, pyproject: Pyproject): Promise<Environment> {
  const { files } = project;
  const { uv, poetry } = pyproject.tool ?? {};
  const extra = listForTests(pyproject.project?.['optional-dependencies']);
  const group = listForTests({ ...pyproject['dependency-groups'], ...poetry?.group });
  const lacksPytest = !/["'\n]pytest(?!\.)/.test(await textOf(project, 'pyproject.toml'));
  const option = (flag: string, name?: string): string => (name === undefined ? '' : ` ${quote([flag, name])}`);

  if (files.has('uv.lock') || (uv && pyproject.project && !files.has('poetry.lock'))) {
    const sync = `uv sync${files.has('uv.lock') ? ' --frozen' : ''}${option('--group', group)}${option('--extra', extra)}`;
    const setup = [sync, ...(lacksPytest ? ['uv pip install pytest'] : [])];
    return { toolchain: 'Python (uv)', setup, python: 'uv run --no-sync python' };
  }
  if (files.has('poetry.lock') || poetry) {
    const install = `POETRY_VIRTUALENVS_IN_PROJECT=true poetry install${option('--with', group)}${option('--extras', extra)}`;
    const setup = [install, ...(lacksPytest ? [`${PIP} pytest`] : [])];
    return { toolchain: 'Python (poetry)', setup, python: '.venv/bin/python' };
  }
  const isPackage = files.has('setup.py') || pyproject.project || pyproject['build-system'];
  const setupExtra = /["'](tests?|testing)["']\s*:/.exec(await textOf(project, 'setup.py'))?.[1];
  const wanted = extra ?? setupExtra;
  const install = [
    PIP,
    isPackage ? option('-e', wanted ? `.[${wanted}]` : '.') : '',
    option('--group', group),
    ...requirementsOf(project).map((file) => option('-r', file)),
    ' pytest',
  ];
  const setup = ['python3 -m venv .venv', ...(group ? [`${PIP} 'pip>=25.1'`] : []), install.join('')];
  return { toolchain: 'Python (pip)', setup, python: '.venv/bin/python' };
}

/** The extra or group that holds what the tests need. */
function listForTests(lists: Record<string, unknown> = {}): string | undefined {
  const names = Object.keys(lists);
  return names.find((name) => TEST_LIST.test(name)) ?? names.find((name) => PYTEST.test(JSON.stringify(lists[name])));
}

function requirementsOf({ files }: Project): string[] {
  return [...files].filter((path) => REQUIREMENTS.test(path)).sort();
}

async function mentionsPytest(project: Project): Promise<boolean> {
  const texts = await Promise.all(['pyproject.toml', ...requirementsOf(project)].map((name) => textOf(project, name)));
  return texts.some((text) => PYTEST.test(text));
}
