export type Env = Readonly<Record<string, string | undefined>>;

const MASK = 'REDACTED';
const SECRET_NAME = /key|token|secret|pass|pwd|auth|cred|jwt|session|cookie|sig(?!nal)|(code|pin|otp)$/i;
const SECRET_VARIABLE = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASS|CREDENTIALS?|JWT)(_|$)|PASSWORD|PASSWD|_PWD$/i;
const PASSWORD_IN_URL = /(?<=:\/\/[^\s:/@]{0,100}:)[^\s@/]{1,200}(?=@)/g;
// Shorter values would mask ordinary words and numbers.
const MIN_GUESSED_LENGTH = 8;
const MIN_KNOWN_LENGTH = 4;
/** A JWT, such as the ones that let a caller or an agent into a LiveKit room. */
const SIGNED_TOKEN = /\beyJ[\w-]{1,1000}\.eyJ[\w-]+\.[\w-]+/g;
const PLAIN_SETTING = /^(-?\d{1,5}(\.\d+)?|[a-z][a-z_,-]{0,15}\d{0,2}|[a-z]{2}-[A-Z]{2})$/;
const OPAQUE_SEGMENT = /^(?=.*\d)(?=.*[a-z])[\w.~%-]{20,}$/i;

/** Masks every secret that Callback knows of in text that is about to be shown or stored. */
export type Scrub = (text: string) => string;

export function scrubber(env: Env, knownSecrets: readonly string[] = []): Scrub {
  const guessed = Object.entries(env)
    .filter(([name, value]) => SECRET_VARIABLE.test(name) && (value?.length ?? 0) >= MIN_GUESSED_LENGTH)
    .map(([, value]) => value!);
  // An agent may echo only the token of "Bearer <token>".
  const known = knownSecrets
    .flatMap((secret) => [secret, secret.replace(/^\w+\s+/, '')])
    .filter((secret) => secret.length >= MIN_KNOWN_LENGTH);
  const spellings = [...known, ...guessed]
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
  return (text) =>
    spellings.reduce(
      (masked, secret) => masked.replaceAll(secret, MASK),
      text.replace(SIGNED_TOKEN, MASK).replace(PASSWORD_IN_URL, MASK),
    );
}

function isPlainSetting(name: string, value: string): boolean {
  return value === '' ? name.length < 16 : !SECRET_NAME.test(name) && PLAIN_SETTING.test(value);
}

/** The parts of a URL that may be credentials: all but short, plain settings such as `lang=en`. */
export function secretsInUrl(address: string): string[] {
  const url = new URL(address);
  const inQuery = [...url.searchParams].filter(([name, value]) => !isPlainSetting(name, value));
  const inPath = url.pathname.split('/').filter((segment) => OPAQUE_SEGMENT.test(segment));
  const login = url.password || url.username;
  return [login, ...inPath, ...inQuery.map(([name, value]) => value || name)].filter(Boolean);
}

/** A URL that is safe to show and store. */
export function redactUrl(address: string): string {
  if (secretsInUrl(address).length === 0) return address;
  const url = new URL(address);
  const login = url.username || url.password ? `${MASK}@` : '';
  const path = url.pathname.split('/').map((segment) => (OPAQUE_SEGMENT.test(segment) ? MASK : segment));
  const query = [...url.searchParams].map(([name, value]) => {
    if (isPlainSetting(name, value)) return `${name}=${value}`;
    return value ? `${name}=${MASK}` : MASK;
  });
  return `${url.protocol}//${login}${url.host}${path.join('/')}${query.length ? '?' : ''}${query.join('&')}`;
}

export function isRedacted(text: string): boolean {
  return text.includes(MASK);
}
