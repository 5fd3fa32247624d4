import type { Snapshot } from '../../../contracts/snapshot.js';
import type { WebRequest } from '../../../contracts/web.js';
import { contextOf } from '../context.js';
import { all, documentOf, type Element } from '../dom.js';
import { formOf, submits, typeOf } from '../form/controls.js';
import { requestOf } from '../form/submission.js';
import { collapse, isFrame, lineOf, namesOf, rawTextOf, shortTextOf, textOf } from '../text.js';
import { folded } from '../values/plain.js';

const LONGEST_TEXT = 6000;
const CONTROLS = 'button, input[type=submit], input[type=button], a[href], [role=button]';
const ABOUT =
  /cookie|consent|personali[sz]ed ad|your privacy|クッキー|쿠키|einwillig|toestemming|ciastecz|eväste|çerez|куки/i;
const ADDRESS = /consent|cookie|gdpr|privacy|datenschutz/i;
const HEADING =
  /before you (?:continue|go|proceed)|cookie|consent|privacy|your (?:data|choices?)|bevor (?:sie|du)|datenschutz|privatsphare|einwilligung|zustimmung|avant (?:de continuer|d.acceder)|vie privee|confidentialite|antes de (?:continuar|ir)|privacidad|prima di continuare|voordat (?:je|u)|toestemming|prywatnos/;
const ACCEPT =
  /^(?:yes, )?(?:i |alle?s? |tout |j.)?(?:accept|agree|allow|consent|got it|akzeptier|zustimm|einverstanden|annehm|aceptar|acepto|accett|aceit|akkoord|akcept|zaakcept|zgadzam|godkann|godta|hyvaksy|kabul|прин|ok(?:ay)?\W*$|continue\W*$|i understand|同意|すべて|接受|全部接受|동의)/;
const DECLINE =
  /reject|decline|refus|deny|disagree|do not (?:accept|agree|consent)|no,? thanks|without (?:accept|agree|consent)|(?:necessary|essential|required)(?: cookies)? only|only (?:\w+ )?(?:necessary|essential|required)|ablehnen|nur (?:\w+ )?(?:notwendig|erforderlich|essen[zt]iell)|ohne (?:einwilligung|zustimmung)|sans accepter|rechaz|sin aceptar|solo (?:las )?(?:necesari|necessari)|rifiut|senza accettare|rejeit|recus|weiger|afwijz|alleen noodzakelijk|odrzuc|avvis|afvis|neka|hylkaa|reddet|отклон|拒否|同意しない|拒绝|拒絕|不同意|거부/;
/** To decline this way is to buy something. */
const PAID = /subscri|abonn|\babo\b|pay|suscri|abbona|\p{Sc}/u;

export interface Consent {
  /** The button or the link that declines, if there is one, and what a browser with no scripts would send for it. */
  decline?: { caption: string; request?: Omit<WebRequest, 'access' | 'signal'> };
}

function captionOf(control: Element): string {
  return collapse(textOf(control) || control.attribs.value || control.attribs['aria-label'] || '');
}

/** A page that asks for consent in place of the one at `askedUrl`. A page with a banner over it is not one. */
export function consentIn(snapshot: Snapshot, askedUrl: string): Consent | undefined {
  const { url } = snapshot;
  const place = (address: string): string => address.replace(/^https?:\/\/(?:www\.)?|\/?[?#].*|\/$/g, '');
  const wasSent = place(url) !== place(askedUrl);
  // Whoever asks for the page about cookies wants that page.
  if (!wasSent && ADDRESS.test(place(askedUrl))) return undefined;
  const document = documentOf(snapshot);
  const headings = all(document, 'h1');
  const names = (headings.length ? headings : all(document, 'head > title')).map((each) => folded(rawTextOf(each)));
  const isNamed = names.length > 0 && names.every((name) => name.length < 100 && HEADING.test(name));
  if (!isNamed && !wasSent) return undefined;
  const text = shortTextOf(document, LONGEST_TEXT);
  if (!text || !ABOUT.test(text)) return undefined;
  const captioned = all(document, CONTROLS).map((control) => ({ control, caption: folded(captionOf(control)) }));
  const short = captioned.filter(({ caption }) => caption.length < 50);
  const accept = short.find(({ caption }) => ACCEPT.test(caption) && !DECLINE.test(caption))?.control;
  if (!accept) return undefined;
  // A recipe for cookies has the word in its heading and a banner too, but most of its text is about other things.
  const paragraphs = text.split('\n\n').filter((paragraph) => paragraph.length > 60);
  const onTopic = paragraphs.filter(
    (paragraph) =>
      /consent|partner|advert|personali[sz]|privacy|einwillig|daten|donnees|datos/.test(folded(paragraph)) ||
      (ABOUT.test(paragraph) && /\b(?:we|wir|nous|us[ae]\w*|utili\w+|gebruik\w*)\b/i.test(paragraph)),
  );
  const isAllAbout = onTopic.join('').length >= 0.6 * paragraphs.join('').length;
  const isAddressed = wasSent && ADDRESS.test(place(url));
  // With nothing else on the page, a box is no banner.
  const subject =
    headings[0] ??
    all(document, 'main, table, ul').find((part) => !lineOf(accept).includes(part) && !lineOf(part).some(isFrame));
  const isBanner = !isAddressed && isBannerOver(accept, subject);
  if (isBanner || !(isAddressed || isAllAbout)) return undefined;
  const declines = short
    .filter(({ caption }) => DECLINE.test(caption) && !PAID.test(caption))
    .map(({ control }) => control);
  const control = declines.find(({ name }) => name !== 'a') ?? declines[0];
  return { decline: control && { caption: captionOf(control), request: declineRequest(snapshot, control) } };
}

function declineRequest(snapshot: Snapshot, control: Element): Omit<WebRequest, 'access' | 'signal'> | undefined {
  const form = submits(control) ? formOf(control, snapshot) : undefined;
  if (form?.element) {
    // Boxes that come ticked would say yes to something.
    const offered = form.controls.filter((each) => typeOf(each) !== 'hidden');
    return requestOf(form, new Map(offered.map((each) => [each, []])), control);
  }
  const { href = '#' } = control.attribs;
  const url = href.startsWith('#') ? null : URL.parse(href, contextOf(snapshot).baseUrl);
  return url && /^https?:$/.test(url.protocol) ? { url: url.href } : undefined;
}

/** Whether the button is in a box of its own, apart from the page's subject. */
function isBannerOver(accept: Element, subject: Element | undefined): boolean {
  const around = new Set(subject ? lineOf(subject) : []);
  const apart = lineOf(accept).filter((element) => !around.has(element));
  const isNotice =
    subject?.name === 'h1' &&
    /before you|bevor |avant d|antes de|prima di|voordat|your privacy|we use|consent/.test(folded(textOf(subject)));
  return (
    subject !== undefined &&
    !isNotice &&
    apart.some(
      (box) =>
        /banner|bar\b|popup|modal|overlay|dialog|notice/i.test(`${namesOf(box)} ${box.attribs.role}`) ||
        (box.name !== 'form' && ABOUT.test(textOf(box)) && textOf(box).length > 60),
    )
  );
}
