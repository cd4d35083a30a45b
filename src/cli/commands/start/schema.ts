import { Argument } from 'commander';
import { PASSED } from '../../../../base/outcome.ts';
import { type Define, finish } from '../../command.ts';
import { FORMATS, type FormatName, jsonSchemaOf } from '../../schemas.ts';
import { table } from '../models/table.ts';

export const define: Define = (command) => {
  command
    .addArgument(new Argument('[name]', 'the format (default: list them)').choices(Object.keys(FORMATS)))
    .action((name: FormatName | undefined) => {
      if (name) {
        finish(command, { ...PASSED, name, schema: jsonSchemaOf(name) }, ({ schema }) =>
          JSON.stringify(schema, null, 2),
        );
        return;
      }
      const schemas = Object.entries(FORMATS).map(([each, { title }]) => ({ name: each, title }));
      finish(command, { ...PASSED, schemas }, () => table(['NAME', 'DESCRIBES'], schemas.map(Object.values)));
    });
};
