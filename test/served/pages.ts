import { zipSync } from 'fflate';
import { startGateway } from '../support/gateway.js';
import { type Route, startSite } from '../support/site.js';

export const PROSE = [
  'A kite flies because the wind is turned downwards by its sail, and the line keeps that sail at an angle to the air.',
  'The bridle decides the angle. Move its knot towards the nose in a strong wind, and towards the tail in a light one.',
  'A tail adds drag behind the sail, which steadies a flat kite. A bowed kite needs none, since its shape does the same.',
].map((text) => `<p>${text}</p>`);

export const frame = (main: string, title = 'Kite notes') =>
  `<!doctype html><html lang="en"><title>${title}</title><nav><a href="/">Home</a></nav><main>${main}</main><footer>The Kite Club</footer>`;

/** An article with `middle` among its paragraphs. */
export const article = (middle: string) =>
  frame(`<article><h1>Kite notes</h1>${PROSE[0]}${PROSE[1]}${middle}${PROSE[2]}</article>`);

export const file = (type: string, body: string | Uint8Array) => ({ headers: { 'content-type': type }, body });

/** A site and a gateway. `ask` selects from the page at a path. */
export async function open(routes: Record<string, Route>) {
  const [site, gateway] = await Promise.all([startSite(routes), startGateway()]);
  async function ask(path: string, selection: string, args = '') {
    const {
      data,
      errors = [],
      extensions,
    } = await gateway.query(`{ page(url: "${site.origin}${path}" ${args}) { ${selection} } }`);
    const said = (code: unknown, message: string) => `${code}: ${message.replaceAll(site.origin, '')}`;
    return {
      page: data?.page,
      errors: errors.map((error) => said(error.extensions.code, error.message)),
      warnings: extensions.warnings.map(({ code, message }) => said(code, message)),
    };
  }
  async function crawl(path: string, args = '') {
    const events = [];
    const document = `subscription { crawl(url: "${site.origin}${path}" ${args}) { url status markdown reason { code } } }`;
    for await (const { data, errors } of await gateway.subscribe(document)) {
      if (errors) throw new Error(errors[0]?.message);
      events.push({ ...data.crawl, url: data.crawl.url.replace(site.origin, '') });
    }
    return {
      events,
      fetched: events
        .filter(({ status }) => status === 'FETCHED')
        .map(({ url }) => url)
        .sort(),
    };
  }
  return { site, gateway, ask, crawl };
}

const zip = (files: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));
const OFFICE = 'http://schemas.openxmlformats.org';

export function wordFile(heading: string, paragraph: string, rows: string[][]) {
  const p = (text: string, style = '') => `<w:p>${style}<w:r><w:t>${text}</w:t></w:r></w:p>`;
  const table = rows.map((row) => `<w:tr>${row.map((cell) => `<w:tc>${p(cell)}</w:tc>`).join('')}</w:tr>`).join('');
  const body = `${p(heading, '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>')}${p(paragraph)}<w:tbl>${table}</w:tbl>`;
  return zip({
    'word/document.xml': `<w:document xmlns:w="${OFFICE}/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
  });
}

/** A Date is written as Excel keeps one: a count of days, with a date's format. */
export function workbook(name: string, rows: (string | number | Date)[][]) {
  const cell = (value: string | number | Date, place: string) => {
    if (String(value).startsWith('#')) return `<c r="${place}" t="e"><v>${value}</v></c>`;
    if (typeof value === 'string') return `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
    return value instanceof Date
      ? `<c r="${place}" s="1"><v>${+value / 864e5 + 25_569}</v></c>`
      : `<c r="${place}"><v>${value}</v></c>`;
  };
  const data = rows.map(
    (row, at) =>
      `<row r="${at + 1}">${row.map((value, column) => cell(value, `${'ABCDEF'[column]}${at + 1}`)).join('')}</row>`,
  );
  const [main, links] = [`xmlns="${OFFICE}/spreadsheetml/2006/main"`, `${OFFICE}/officeDocument/2006/relationships`];
  return zip({
    'xl/workbook.xml': `<workbook ${main} xmlns:r="${links}"><sheets><sheet name="${name}" sheetId="1" r:id="a"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships xmlns="${OFFICE}/package/2006/relationships"><Relationship Id="a" Type="${links}/worksheet" Target="worksheets/sheet1.xml"/><Relationship Id="b" Type="${links}/styles" Target="styles.xml"/></Relationships>`,
    'xl/styles.xml': `<styleSheet ${main}><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
    'xl/worksheets/sheet1.xml': `<worksheet ${main}><sheetData>${data.join('')}</sheetData></worksheet>`,
  });
}
