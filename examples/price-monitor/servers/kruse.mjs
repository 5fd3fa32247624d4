// A shop of nested tables in windows-1252, which declares no encoding. `redesign()` swaps in new markup, new labels and
// UTF-8, and puts the list price where the selling price used to be: first.
import { othersThan, stock } from './stock.mjs';

export const goods = stock(215, 'de');
const BEYOND_LATIN_1 = { '€': '\x80', '„': '\x84', '“': '\x93' };
const windows1252 = (text) =>
  Buffer.from(
    text.replace(/[€„“]/g, (sign) => BEYOND_LATIN_1[sign]),
    'latin1',
  );
const euros = (cents) => `${(cents / 100).toLocaleString('de-DE', { minimumFractionDigits: 2 })}&nbsp;€`;
const href = (good) => `artikel.php?nr=${good.id}`;
const oldPrice = ({ cents, was }) => `${was ? `<STRIKE>${euros(was)}</STRIKE><BR>` : ''}<B>${euros(cents)}</B>`;

const tables = {
  page: (title, main) => ({
    type: 'text/html',
    body: windows1252(`<HTML><HEAD><TITLE>Küchen-Kruse: ${title}</TITLE></HEAD><BODY BGCOLOR=#FFFFEE>
<TABLE WIDTH=760><TR><TD COLSPAN=2><FONT SIZE=5><B>Küchen-Kruse</B></FONT> Qualität seit 1962
<TR><TD VALIGN=top><A HREF=index.php>Startseite</A><BR><A HREF=liste.php>Übersicht</A><BR><A HREF=agb.php>AGB</A>
<TABLE BORDER=1><TR><TD><B>Angebot der Woche</B><TR><TD><A HREF="${href(goods[5])}">${goods[5].name}</A><TD>${oldPrice(goods[5])}</TABLE>
<TD>${main}<TR><TD COLSPAN=2><FONT SIZE=1>Mindestbestellwert 15,00 €. Irrtümer vorbehalten.</TABLE>`),
  }),
  list: () => `<TABLE CELLPADDING=3><TR BGCOLOR=#CCCCCC><TD><B>Nr.</B><TD><B>Bezeichnung</B><TD><B>Preis</B><TD><B>Versand</B>
${goods.map((good) => `<TR><TD>${good.id}<TD><A HREF="${href(good)}">${good.name}</A><TD ALIGN=right>${oldPrice(good)}<TD>5,90 €`).join('\n')}</TABLE>`,
  article: (good) => `<FONT SIZE=4><B>${good.name}</B></FONT><TABLE><TR><TD>Best.-Nr.:<TD>${good.id}
<TR><TD>Preis:<TD>${oldPrice(good)}<TR><TD>ohne MwSt.:<TD>${euros(Math.round(good.cents / 1.19))}<TR><TD>Versand:<TD>5,90 €</TABLE>
<HR>Dazu paßt:<TABLE>${othersThan(good, goods)
    .map((other) => `<TR><TD><A HREF="${href(other)}">${other.name}</A><TD>${oldPrice(other)}`)
    .join('')}</TABLE>`,
};

const newPrice = ({
  cents,
  was,
}) => `<p class="kk-amounts"><span class="kk-amount kk-amount--ref">UVP ${euros(was ?? cents + 500)}</span>
  <span class="kk-amount kk-amount--now">${euros(cents)}</span> <small>inkl. MwSt., zzgl. 5,90 € Versand</small></p>`;
const tile = (good) =>
  `<article class="kk-tile">${newPrice(good)}<h3>${good.name}</h3><a href="/${href(good)}">Ansehen</a></article>`;

const cards = {
  page: (title, main) => ({
    body: `<!doctype html><html lang="de"><meta charset="utf-8"><title>${title} | kruse.</title>
<header><a href="/">kruse.</a><nav><a href="/liste.php">Sortiment</a><a href="/magazin">Magazin</a></nav>Gratisversand ab 79,00 €</header>
<aside><h2>Gerade beliebt</h2>${tile(goods[3])}</aside><main>${main}</main><footer><a href="/impressum">Impressum</a></footer>`,
  }),
  list: () => `<h1>Sortiment</h1><div class="kk-tiles">${goods.map(tile).join('')}</div>`,
  article: (good) => `<div class="kk-buybox"><h1>${good.name}</h1>${newPrice(good)}<button>In den Warenkorb</button>
    <p>Artikel ${good.id}</div><section><h2>Wird oft zusammen gekauft</h2>${othersThan(good, goods).map(tile).join('')}</section>`,
};

let design = tables;

export function redesign() {
  design = cards;
}

export function reply({ pathname, searchParams }) {
  if (pathname === '/liste.php') return design.page('Übersicht', design.list());
  const good = pathname === '/artikel.php' && goods.find(({ id }) => String(id) === searchParams.get('nr'));
  return good && design.page(good.name, design.article(good));
}
