import { defineStage, type MatchContext } from 'sitegraph';

const ABOUT_CONSENT = /cookie|consent|gdpr|tracking/i;

/** The reject buttons of the common consent managers. */
const KNOWN_BUTTONS = [
  '#onetrust-reject-all-handler',
  '#CybotCookiebotDialogBodyButtonDecline',
  '#didomi-notice-disagree-button',
  '[data-testid=uc-deny-all-button]',
  '.cky-btn-reject',
  '.cmplz-deny',
  '.cc-deny',
  '.osano-cm-denyAll',
  '.iubenda-cs-reject-btn',
  '.sp_choice_type_REJECT_ALL',
].join();

const DECLINES = [
  '(reject|decline|deny|refuse)( all)?( (optional|non-essential|additional))?( cookies)?',
  '((accept|allow|use) )?(only )?(strictly )?(necessary|essential|required)( cookies)?( only)?',
  'continue without (accepting|agreeing)|no,? thanks|i (do not|don.t) (accept|agree)',
  '(alle )?(cookies )?ablehnen|nur (notwendige|erforderliche|essenzielle)( cookies)?( akzeptieren)?',
  '(tout )?refuser( tout| les cookies)?|continuer sans accepter',
  'rechazar( tod[oa]s?)?|rifiuta( tutt[oi])?|(alles )?weigeren|(rejeitar|recusar)( tudo| todos)?',
  'odrzuć( wszystkie)?|avvisa( alla)?|(すべて)?拒否(する)?',
];
const DECLINE = new RegExp(`^\\s*(${DECLINES.join('|')})\\s*$`, 'i');

/** Runs in the page. "Decline" may as well answer an invitation, so the words around the button must be of cookies. */
function indexInBanner(buttons: Element[]): number {
  return buttons.findIndex((button) => {
    for (let box: Element | null = button; box; box = box.parentElement ?? (box.getRootNode() as ShadowRoot).host) {
      if (box.matches('main, html') || (box.matches('body') && window === top)) return false;
      // biome-ignore lint/performance/useDomNodeTextContent: scripts and hidden settings are not what the banner says
      const text = (box as HTMLElement).innerText ?? box.textContent;
      const named = /cookie|gdpr/i.test(`${box.id} ${box.getAttribute('class')} ${box.getAttribute('aria-label')}`);
      const floats = box.matches('body, dialog, [role$=dialog]') || /fixed|sticky/.test(getComputedStyle(box).position);
      if (text.length < 3000 && (named || (floats && /cookie/i.test(text)))) return true;
    }
    return false;
  });
}

async function declineButton(ctx: MatchContext) {
  if (!ABOUT_CONSENT.test((await ctx.snapshot()).body)) return undefined;
  for (const frame of ctx.page.frames().filter((each) => each.url())) {
    const known = frame.locator(KNOWN_BUTTONS).filter({ visible: true });
    if (await known.count()) return known.first();
    const buttons = frame.getByRole('button', { name: DECLINE }).or(frame.getByRole('link', { name: DECLINE }));
    const index = await buttons.evaluateAll(indexInBanner);
    if (index >= 0) return buttons.nth(index);
  }
  return undefined;
}

export default defineStage({
  title: 'Decline cookies',
  description: 'Rejects optional cookies. It never accepts: a banner with no way to decline is left alone.',
  writes: false,
  // A frame can go away while it is being searched.
  match: async (ctx) => (await declineButton(ctx).catch(() => undefined)) !== undefined,
  run: async (ctx) => (await declineButton(ctx))?.click(),
});
