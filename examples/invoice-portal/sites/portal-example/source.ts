import { action, defineSource, entity, link, list, money, one, z } from 'sitegraph';

const Bill = entity('Bill', {
  key: 'number',
  url: '/documents/{number}.pdf',
  auth: true,
  fields: { number: z.string(), kwh: z.int(), vat: money() },
  examples: [
    { number: 'NW-20931', kwh: 4120, vat: '€116.07' },
    { number: 'NW-20857', kwh: 990, vat: '€28.75' },
  ],
});

const Invoice = entity('Invoice', {
  key: 'number',
  url: '/invoices/{number}',
  auth: true,
  fields: {
    number: z.string(),
    issued: z.iso.date(),
    total: money(),
    status: z.enum(['Open', 'Paid', 'Disputed']),
    pdf: link('Bill'),
  },
  examples: [
    { number: 'NW-20931', issued: '2025-09-03', total: '€1,405.77', status: 'Open', pdf: 'NW-20931' },
    { number: 'NW-20857', issued: '2025-07-03', total: '€348.15', status: 'Paid', pdf: 'NW-20857' },
  ],
});

export default defineSource({
  name: 'portal',
  origin: 'https://portal.example',
  login: { url: '/login', signedIn: 'a[href="/logout"]' },
  entities: [Bill],
  queries: {
    invoice: one(Invoice),
    invoices: list(Invoice, {
      url: '/invoices',
      auth: true,
      examples: [{ items: [{ number: 'NW-20931' }, { number: 'NW-20857' }] }],
    }),
  },
  mutations: {
    dispute: action({
      url: '/invoices/{number}',
      auth: true,
      input: { number: z.string(), reason: z.string() },
      output: { ticket: z.string() },
      read: { ticket: '[role=status] b' },
    }),
  },
});
