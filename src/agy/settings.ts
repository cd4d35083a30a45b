import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseJsonWithComments } from 'jsonc-parser';
import * as z from 'zod';
import { unlessMissing } from '../../base/files.ts';
import { SETTINGS, usersGeminiFolder } from './folders.ts';
import { loginFolder } from './sign-in.ts';

/** Which model answers, on whose account, and what the user has opted out of. */
const CARRIED = /model|provider|gateway|gcp|project|location|region|credits|telemetry/i;

const object = z.record(z.string(), z.unknown()).catch({});

export interface CarriedSettings {
  values: Record<string, unknown>;
  /** What the user has forbidden stays forbidden. What they have allowed does not carry over. */
  deny: string[];
}

export function carriedSettings(): CarriedSettings {
  const saved = { ...read(join(loginFolder(), SETTINGS)), ...read(join(usersGeminiFolder(), SETTINGS)) };
  return {
    values: Object.fromEntries(Object.entries(saved).filter(([name]) => CARRIED.test(name))),
    deny: [saved, read(join(usersGeminiFolder(), 'config/config.json'))].flatMap(denyRulesIn),
  };
}

function denyRulesIn(value: unknown): string[] {
  return Object.entries(object.parse(value)).flatMap(([name, inner]) =>
    name === 'deny' && Array.isArray(inner) ? inner.filter((rule) => typeof rule === 'string') : denyRulesIn(inner),
  );
}

function read(file: string): Record<string, unknown> {
  return object.parse(parseJsonWithComments(new TextDecoder().decode(unlessMissing(() => readFileSync(file)))));
}
