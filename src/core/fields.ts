import { z } from 'zod';
import { canonicalName, findName } from './text.ts';

// YAML reaches these schemas as text, so that a caller's "007" or "No" is spoken as typed.
// Each field then reads the spellings that people use for its own type.

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const TRUTH: Record<string, boolean> = {
  true: true,
  yes: true,
  on: true,
  false: false,
  no: false,
  off: false,
};

function fromText<T extends z.ZodType>(read: (text: string) => unknown, schema: T) {
  return z.preprocess((value) => (typeof value === 'string' ? read(value.trim()) : value), schema);
}

export function number<T extends z.ZodType>(schema: T) {
  return fromText((text) => (DECIMAL.test(text) ? Number(text) : text), schema);
}

export function flag() {
  return fromText((text) => TRUTH[text.toLowerCase()] ?? text, z.boolean());
}

export function choice<const T extends readonly string[]>(names: T) {
  return fromText((text) => findName(text, names) ?? canonicalName(text), z.enum(names));
}

const MAX_LINE_CHARACTERS = 1000;

export function spokenText() {
  return z
    .string()
    .trim()
    .max(MAX_LINE_CHARACTERS)
    .regex(/[\p{L}\p{N}]/u, 'has no words to speak. Write a line, or use a silence event.');
}

export function audioPath() {
  return z.string().trim().min(1);
}

const MAX_KEYS = 64;

export function keypadKeys() {
  return z
    .string()
    .trim()
    .toUpperCase()
    .max(MAX_KEYS)
    .regex(/^[0-9A-D*#]+$/, 'may hold only 0 to 9, A to D, "*" and "#". Put it in quotes.');
}
