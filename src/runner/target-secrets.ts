import { type Env, type Scrub, scrubber, secretsInUrl } from '../core/secrets.ts';
import { type Target, withPort } from '../core/target.ts';

/** Masks what an agent could print or echo of the secrets that it was given. */
export function scrubberFor({ url, headers, livekit, twilio }: Target, env: Env): Scrub {
  const urls = [url, twilio?.publicUrl, twilio?.streamUrl].flatMap((address) => address || []);
  const keys = [livekit?.apiKey, livekit?.apiSecret, twilio?.authToken, twilio?.accountSid];
  return scrubber(env, [
    ...Object.values(headers),
    ...keys.flatMap((key) => key ?? []),
    ...urls.flatMap((address) => secretsInUrl(withPort(address, 1))),
  ]);
}
