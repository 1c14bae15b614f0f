import { createHmac, randomBytes } from 'node:crypto';
import type { TwilioSettings } from '../../core/target.ts';

/** Numbers that are set aside for fiction. */
const DEFAULT_NUMBERS = { from: '+12025550100', to: '+12025550101' };

/** One call as Twilio would name it. */
export interface TwilioCall {
  accountSid: string;
  callSid: string;
  streamSid: string;
  from: string;
  to: string;
}

function newSid(prefix: string): string {
  return `${prefix}${randomBytes(16).toString('hex')}`;
}

export function newCall({ accountSid, fromNumber, toNumber }: TwilioSettings): TwilioCall {
  return {
    accountSid: accountSid ?? `AC${'0'.repeat(32)}`,
    callSid: newSid('CA'),
    streamSid: newSid('MZ'),
    from: fromNumber ?? DEFAULT_NUMBERS.from,
    to: toNumber ?? DEFAULT_NUMBERS.to,
  };
}

/** The header by which an agent knows a request for Twilio's. There is none without a token. */
export function signatureHeader(
  { authToken }: TwilioSettings,
  url: string,
  form: Record<string, string> = {},
): Record<string, string> {
  if (authToken === undefined) return {};
  const fields = Object.keys(form)
    .sort()
    .map((name) => name + form[name]);
  const signature = createHmac('sha1', authToken).update(url + fields.join(''));
  return { 'X-Twilio-Signature': signature.digest('base64') };
}
