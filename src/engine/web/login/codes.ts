import { SitegraphError } from '../../../contracts/failure.js';
import type { Profile } from '../../../contracts/profile.js';
import { sleep } from '../waiting.js';
import type { Attempt } from './attempt.js';

const TOTP_NAMES = ['totp', 'totpSecret', 'totp_secret', 'otpSecret', 'otp_secret'];
/** A code with less of its period left could run out on its way to the site. */
const MARGIN_MS = 1500;

export function totpSecretOf({ secrets }: Profile): string | undefined {
  return TOTP_NAMES.map((name) => secrets[name]).find(Boolean);
}

/** A code from the profile's `totp`: a base32 key or an otpauth:// address. Sites take each code once, so `spent` is waited out. */
export async function totpCode(secret: string, spent: string | undefined, signal: AbortSignal): Promise<string> {
  const { TOTP, URI } = await import('otpauth');
  let generator: unknown;
  try {
    generator = secret.startsWith('otpauth:') ? URI.parse(secret) : new TOTP({ secret: secret.replace(/[\s-]/g, '') });
  } catch {
    // The library's message would quote the secret.
  }
  if (!(generator instanceof TOTP)) {
    throw new SitegraphError('BAD_INPUT', 'The secret "totp" is neither a base32 key nor an otpauth://totp address.', {
      hint: 'Save the key that the site shows beside its QR code.',
    });
  }
  const left = generator.remaining();
  if (left < MARGIN_MS || generator.generate() === spent) await sleep(left + 50, signal);
  return generator.generate();
}

export async function askForCode(
  { ask, access: { profile } }: Attempt,
  complaint: string | undefined,
): Promise<string> {
  const site = new URL(profile.origin).host;
  const again = complaint === undefined ? '' : `The last code was not accepted${complaint && ` ("${complaint}")`}. `;
  const code = await ask({
    kind: 'CODE',
    prompt: `${again}Enter the one-time code that ${site} asks for, to sign in the profile "${profile.id}".`,
  });
  if (code !== undefined) return String(code).replace(/\s/g, '');
  throw new SitegraphError('LOGIN_REQUIRED', `${site} asks for a one-time code, and nobody gave one in time.`, {
    hint: 'Give it with the `answer` mutation while the run is WAITING, or save the secret `totp` in the profile.',
  });
}
