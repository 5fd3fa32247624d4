import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/contracts/limits.js';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import { pdfAsHtml } from '../../src/engine/page/pdf/index.js';
import { tablesOf } from '../../src/engine/page/tables.js';
import { pageViews } from '../../src/engine/views/page-views.js';
import { column, makePdf, type Placed } from '../support/pdf.js';

const snapshotOf = (bytes: Buffer) => ({
  ...htmlSnapshot('https://files.example/a.pdf', bytes.toString('base64')),
  kind: 'pdf' as const,
});
const pdf = (...args: Parameters<typeof makePdf>) => snapshotOf(makePdf(...args));

const LEFT = [
  'The harbour was dredged in the spring',
  'and the new quay opened soon after, so',
  'that larger boats could land their catch',
  'without waiting for the evening tide.',
];
const RIGHT = [
  'Inland, the railway reached the market',
  'town two years later, and carried most',
  'of the fish to the capital overnight in',
  'wagons that were packed with ice.',
];
const INVOICE: Placed[] = [
  ['Invoice 2041', 72, 70, 20],
  ['Due date: 3 March 2025', 72, 100],
  ...[
    ['Item', 'Quantity', 'Amount'],
    ['Kite', '2', '€18.00'],
    ['Delivery', '', '€4.50'],
    ['Loom', '1', '€120.00'],
  ].flatMap((row, y) => row.map((cell, x): Placed => [cell, 72 + 150 * x, 150 + 18 * y])),
];

describe('a PDF', () => {
  it('gives its title, page count and text with page markers', async () => {
    const file = pdf([column(['First page.']), column(['Second page.'])], { title: 'Annual report' });
    expect(await pageViews.title(file)).toBe('Annual report');
    expect(await pageViews.pageCount(file)).toBe(2);
    expect(await pageViews.markdown(file)).toBe('<!-- page 1 -->\n\nFirst page.\n\n<!-- page 2 -->\n\nSecond page.');
    expect(await pageViews.text(file)).toBe('[Page 1]\n\nFirst page.\n\n[Page 2]\n\nSecond page.');
  });

  it.each([
    ['column by column', [...column(LEFT), ...column(RIGHT, 320)]],
    ['right column first', [...column(RIGHT, 320), ...column(LEFT)]],
    ['line by line across', [...column(LEFT), ...column(RIGHT, 320)].sort((a, b) => a[2] - b[2])],
  ])('reads two columns in order when they are drawn %s', async (_, placed) => {
    const markdown = await pageViews.markdown(
      pdf([[...placed, ['A short history of the coast and its trade', 120, 60, 20]]]),
    );
    expect(markdown).toBe(
      `<!-- page 1 -->\n\n# A short history of the coast and its trade\n\n${LEFT.join(' ')}\n\n${RIGHT.join(' ')}`,
    );
  });

  it.each([
    ['by row', INVOICE],
    ['by column', INVOICE.toSorted((a, b) => a[1] - b[1])],
  ])('reads a table drawn %s across, and a blank cell shifts nothing', async (_, placed) => {
    const html = await pdfAsHtml(pdf([placed]));
    expect(html.body).toContain('<h1>Invoice 2041</h1>\n<p>Due date: 3 March 2025</p>');
    expect(tablesOf(html)).toMatchObject([
      {
        headers: ['Item', 'Quantity', 'Amount'],
        rows: [
          ['Kite', '2', '€18.00'],
          ['Delivery', '', '€4.50'],
          ['Loom', '1', '€120.00'],
        ],
      },
    ]);
  });

  it('keeps a footnote number out of the figure before it', async () => {
    expect(
      await pageViews.text(
        pdf([
          [
            ['Total 750', 72, 100],
            ['1', 117, 96, 7],
          ],
        ]),
      ),
    ).toContain('Total 750¹');
  });

  it('joins a word that was broken at the end of a line', async () => {
    expect(await pageViews.text(pdf([column(['The cargo was un-', 'loaded at dawn.'])]))).toContain('was unloaded at');
  });

  it('keeps markup in its text as text', async () => {
    expect((await pdfAsHtml(pdf([column(['<script>a & b</script>'])]))).body).toContain('<p>&lt;script&gt;a &amp; b');
  });
});

describe('a PDF that cannot be read', () => {
  const failure = (code: string, cause: RegExp) => ({ code, message: expect.stringMatching(cause) });
  const whole = makePdf([column(LEFT), column(RIGHT)]);

  it.each([
    ['encrypted', makePdf([column(LEFT)], { encrypted: true })],
    ['truncated', whole.subarray(0, whole.length / 2)],
    ['truncated', Buffer.concat([whole, Buffer.from('12 0 obj\n<< /Type /Pa')])],
    ['damaged', Buffer.from('%PDF-1.4\nnothing else\n%%EOF')],
  ])('is said to be %s', async (cause, bytes) => {
    await expect(pageViews.text(snapshotOf(bytes))).rejects.toMatchObject(failure('UNREADABLE', new RegExp(cause)));
  });

  it('still has a page count and a title when it is a scan', async () => {
    const scan = pdf(['scan', 'scan'], { title: 'Deeds' });
    await expect(pageViews.markdown(scan)).rejects.toMatchObject(failure('UNREADABLE', /scanned/));
    expect([await pageViews.pageCount(scan), await pageViews.title(scan)]).toEqual([2, 'Deeds']);
  });

  it('names the pages that are scanned when others are not', async () => {
    expect(await pageViews.omissions(pdf([column(LEFT), 'scan']))).toEqual([failure('PAGES_WITHOUT_TEXT', /: 2\.$/)]);
  });

  it('refuses the text of too many pages, and still counts them', async () => {
    const long = pdf(Array.from({ length: LIMITS.pdfPages + 1 }, () => column(['x'])));
    await expect(pageViews.text(long)).rejects.toMatchObject(failure('TOO_LARGE', /1001 pages/));
    expect(await pageViews.pageCount(long)).toBe(1001);
  });

  it('is cut off at its deadline, and the next file is read as usual', async () => {
    const { pdfMs } = LIMITS;
    Object.assign(LIMITS, { pdfMs: 1 });
    const reading = pageViews
      .text(pdf(Array.from({ length: 500 }, () => column(LEFT))))
      .finally(() => Object.assign(LIMITS, { pdfMs }));
    await expect(reading).rejects.toMatchObject(failure('TOO_LARGE', /takes more than/));
    expect(await pageViews.pageCount(snapshotOf(whole))).toBe(2);
  });
});
