import { type Env, type Scrub, scrubber, secretsInUrl } from '../core/secrets.ts';
import { type Target, withPort } from '../core/target.ts';

/** Masks what an agent could print or echo of the secrets that it was given. */
export function scrubberFor(target: Target, env: Env): Scrub {
  return scrubber(env, [...Object.values(target.headers), ...secretsInUrl(withPort(target.url, 1))]);
}
