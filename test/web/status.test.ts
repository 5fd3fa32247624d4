import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import { failureOfReply } from '../../src/engine/web/status.js';

const judge = (status: number, body = '', headers = {}) =>
  failureOfReply({ ...htmlSnapshot('https://shop.example/a?key=k', body), status, headers });
const PROSE = '<p>An ordinary paragraph about kites, looms and easels.</p>'.repeat(20);

describe('the failure of a reply', () => {
  it.each([
    [200, undefined],
    [304, undefined],
    [400, 'BAD_INPUT'],
    [401, 'LOGIN_REQUIRED'],
    [403, 'FORBIDDEN'],
    [404, 'NOT_FOUND'],
    [410, 'NOT_FOUND'],
    [429, 'RATE_LIMITED'],
    [502, 'UPSTREAM'],
  ])('for %i is %s', (status, code) => expect(judge(status)?.code).toBe(code));

  it('says how long to wait, and leaves out the query', () => {
    expect(judge(403, '', { 'retry-after': '7' })).toMatchObject({ code: 'RATE_LIMITED', retryAfterMs: 7000 });
    expect(judge(500)?.message).toBe('https://shop.example/a answered 500 Internal Server Error.');
  });
});

describe('a wall', () => {
  it.each([
    ['Cloudflare', 200, PROSE, { 'cf-mitigated': 'challenge' }],
    ['Cloudflare', 503, '<title>Just a moment...</title>', {}],
    ['Cloudflare', 200, '<title>Just a moment...</title><p>Hold on', {}],
    ['Cloudflare', 200, '<script>window._cf_chl_opt={}</script>', {}],
    ['AWS WAF', 202, '', { 'x-amzn-waf-action': 'challenge' }],
    ['Vercel', 429, '', { 'x-vercel-mitigated': 'challenge' }],
    ['DataDome', 403, '<script src="https://ct.captcha-delivery.com/c.js"></script>', {}],
    ['HUMAN', 200, '<div id="px-captcha"></div>Press and hold', {}],
    ['Akamai', 403, '<h1>Access Denied</h1>https&#58;&#47;&#47;errors&#46;edgesuite&#46;net', {}],
    ['Imperva', 200, '<iframe>Request unsuccessful. Incapsula incident ID: 1</iframe>', {}],
    ['reCAPTCHA', 200, '<h1>Please verify you are human</h1><div class="g-recaptcha"></div>', {}],
    ['hCaptcha', 200, '<form><div class="h-captcha" data-sitekey="k"></div></form>', {}],
    ['Turnstile', 403, '<div class="cf-turnstile"></div>', {}],
  ])('of %s is named on a %i', (name, status, body, headers) => {
    expect(judge(status, body, headers)).toMatchObject({ code: 'BLOCKED', message: expect.stringContaining(name) });
  });

  it.each([
    ['a page served by Cloudflare', 200, '<h1>Kite</h1><script src="/cdn-cgi/challenge-platform/a.js"></script>'],
    [
      'an article about walls',
      200,
      `<title>Just a moment</title>${PROSE}<code>_cf_chl_opt</code> Verify you are human`,
    ],
    ['a short post with that title', 200, '<title>Just a moment of calm</title><h1>Just a moment of calm</h1>'],
    ['a contact form', 200, '<form><textarea></textarea><div class="g-recaptcha"></div>I am not a robot</form>'],
    ['a small product page', 200, '<h1>Kite</h1><p>€9</p><div class="cf-turnstile"></div>'],
    [
      "an application's shell",
      200,
      '<div id="app"></div><script src="https://www.google.com/recaptcha/api.js"></script>',
    ],
    ['an outage page', 503, `${PROSE}<script src="https://www.google.com/recaptcha/api.js"></script>`],
    ['a missing page', 404, '<div class="g-recaptcha"></div>'],
  ])('is not seen in %s', (_, status, body) =>
    expect(judge(status, body, { 'cf-ray': '1' })?.code).not.toBe('BLOCKED'),
  );

  it('is looked for in any markup without throwing', () => {
    const piece = fc.constantFrom('<', '>', '<script', '</script>', '<svg', '<!--', '<div ', 'captcha', ' ', 'text');
    fc.assert(
      fc.property(fc.array(piece), (pieces) => judge(403, pieces.join('')) !== undefined),
      { seed: 1, numRuns: 500 },
    );
  });
});
