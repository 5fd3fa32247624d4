import { createHmac } from 'node:crypto';

function invoices(firstNumber, usage) {
  return usage.map((kwh, month) => {
    const net = kwh * 31 + 1250;
    const vat = Math.round(net * 0.09);
    const issued = new Date(Date.UTC(2025, 8 - month, 3));
    const status = month === 0 ? 'Open' : 'Paid';
    return { number: `NW-${firstNumber - month * 37}`, issued, status, kwh, net, vat, total: net + vat };
  });
}

export const accounts = {
  ann: {
    password: 'kettle-on-at-4',
    totp: 'JBSWY3DPEHPK3PXP',
    company: 'Alder Bakery',
    invoices: invoices(20931, [4120, 3874, 990, 1312, 2045, 3301, 876]),
  },
  bob: {
    password: 'spokes & chains',
    totp: 'KRUGS4ZANFZSAYJA',
    company: 'Birch Cycles',
    invoices: invoices(20944, [310, 1288, 402]),
  },
};

/** The one-time codes of RFC 6238 for this half minute and the one before. */
export function validCodes(base32) {
  const bits = [...base32].map((sign) => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(sign).toString(2).padStart(5, '0'));
  const key = Buffer.from(
    bits
      .join('')
      .match(/.{8}/g)
      .map((byte) => Number.parseInt(byte, 2)),
  );
  return [0, 1].map((age) => {
    const step = Buffer.alloc(8);
    step.writeUInt32BE(Math.floor(Date.now() / 30_000) - age, 4);
    const hash = createHmac('sha1', key).update(step).digest();
    return String((hash.readUInt32BE(hash[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
  });
}
