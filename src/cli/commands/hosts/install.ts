import { Argument } from 'commander';
import { PASSED } from '../../../../base/outcome.ts';
import { HOSTS, type HostName, install, uninstall } from '../../../hosts/install/index.ts';
import { oneLine } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';

const hostArgument = (): Argument => new Argument('<host>', 'the agent').choices(Object.keys(HOSTS));
const listed = (paths: string[]): string[] => paths.map((path) => `  ${oneLine(path)}`);

export const defineInstall: Define = (command) => {
  command.addArgument(hostArgument()).action((host: HostName) => {
    const { title, next } = HOSTS[host];
    finish(command, { ...PASSED, ...install(host) }, ({ paths }) =>
      [`Installed for ${title}:`, ...listed(paths), next].join('\n'),
    );
  });
};

export const defineUninstall: Define = (command) => {
  command.addArgument(hostArgument()).action((host: HostName) => {
    const { title } = HOSTS[host];
    finish(command, { ...PASSED, ...uninstall(host) }, ({ paths }) =>
      paths.length > 0
        ? [`Removed from ${title}:`, ...listed(paths)].join('\n')
        : `Nothing that \`agy-gate install ${host}\` writes was found.`,
    );
  });
};
