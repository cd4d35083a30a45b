import { Ajv } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import { messageOf, usageError } from '../../base/outcome.ts';
import type { Checker } from './structured.ts';

/** Checks answers against a user's whole schema, of which agy is sent only the part that it understands. */
export function jsonSchemaChecker({ $schema, $async, ...schema }: Record<string, unknown>): Checker<unknown> {
  const draft = String($schema);
  const Validator = /draft-0/.test(draft) ? Ajv : /2019-09/.test(draft) ? Ajv2019 : Ajv2020;
  try {
    const validate = new Validator({ allErrors: true, strict: false, logger: false, formats: fullFormats }).compile(
      schema,
    );
    return (value) => {
      if (validate(value)) return { value };
      const faults = (validate.errors ?? []).map(
        ({ instancePath, message, params }) => `${instancePath || 'The answer'} ${message} ${JSON.stringify(params)}`,
      );
      return { faults };
    };
  } catch (error) {
    throw usageError('bad_schema', `The schema is not valid JSON Schema: ${messageOf(error)}.`);
  }
}
