import { createCipheriv, createDecipheriv, createHmac, randomBytes, scryptSync } from 'node:crypto';
import { chmodSync, existsSync, linkSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SitegraphError } from '../contracts/failure.js';
import type { Vault } from '../contracts/profile.js';

export interface VaultSettings {
  dataDir: string;
  /** 32 bytes in hexadecimal or base64, or a passphrase. Else SITEGRAPH_VAULT_KEY, else a file in `dataDir`. */
  key?: string;
}

interface Key {
  bytes: Buffer;
  /** Stored beside each text, to tell a wrong key from damage. */
  fingerprint: string;
}

const FORMAT = 'v1';
const CIPHER = 'aes-256-gcm';
const TAG = { authTagLength: 16 };

export function createVault({ dataDir, key: given = process.env.SITEGRAPH_VAULT_KEY }: VaultSettings): Vault {
  const file = join(dataDir, 'vault.key');
  const keySource = given ? 'SITEGRAPH_VAULT_KEY' : file;
  let key: Key | undefined;

  function currentKey(): Key {
    key ??= deriveKey(given || readKeyFile(file));
    return key;
  }

  const unreadable = (label: string, why: string, hint: string): SitegraphError =>
    new SitegraphError('UNREADABLE', `The ${label} cannot be decrypted: ${why}.`, {
      hint: `Nothing was changed. ${hint}`,
    });
  const restoreKey = `Set SITEGRAPH_VAULT_KEY to the key that it was saved with, or restore ${file}.`;

  return {
    seal(text, label) {
      if (!key && !given && !existsSync(file)) createKeyFile(dataDir, file);
      const { bytes, fingerprint } = currentKey();
      const nonce = randomBytes(12);
      const cipher = createCipheriv(CIPHER, bytes, nonce, TAG).setAAD(Buffer.from(label));
      const data = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()]);
      const parts = [nonce, cipher.getAuthTag(), data].map((part) => part.toString('base64url'));
      return [FORMAT, fingerprint, ...parts].join('.');
    },

    open(sealed, label) {
      const [format, fingerprint, nonce = '', tag = '', data = ''] = sealed.split('.');
      if (format !== FORMAT)
        throw unreadable(label, 'its format is unknown', 'Upgrade Sitegraph, or restore a backup.');
      if (!key && !given && !existsSync(file)) throw unreadable(label, 'the vault key is missing', restoreKey);
      if (fingerprint !== currentKey().fingerprint) {
        throw unreadable(label, `the vault key in ${keySource} is not the one that encrypted it`, restoreKey);
      }
      try {
        const decipher = createDecipheriv(CIPHER, currentKey().bytes, Buffer.from(nonce, 'base64url'), TAG);
        decipher.setAAD(Buffer.from(label)).setAuthTag(Buffer.from(tag, 'base64url'));
        return Buffer.concat([decipher.update(data, 'base64url'), decipher.final()]).toString();
      } catch {
        throw unreadable(label, 'it is damaged', 'Restore a backup, or remove it and save it again.');
      }
    },
  };
}

function deriveKey(text: string): Key {
  const bytes = keyBytes(text.trim());
  return { bytes, fingerprint: createHmac('sha256', bytes).update('fingerprint').digest('hex').slice(0, 12) };
}

function keyBytes(text: string): Buffer {
  if (/^[\da-f]{64}$/i.test(text)) return Buffer.from(text, 'hex');
  if (/^[\w+/-]{43}=?$/.test(text)) return Buffer.from(text, 'base64');
  // The salt is fixed because machines that share a store share nothing but the passphrase.
  return scryptSync(text, 'sitegraph vault', 32);
}

function readKeyFile(file: string): string {
  const text = readFileSync(file, 'utf8').trim();
  if (!text) {
    throw new SitegraphError('UNREADABLE', `The vault key in ${file} is empty.`, {
      hint: 'Restore the file from a backup.',
    });
  }
  const { mode, uid } = statSync(file);
  // A copy or a restore can leave the file open to others.
  if (mode & 0o077 && uid === process.getuid?.()) chmodSync(file, 0o600);
  return text;
}

/** Of two processes that start together, one wins, and neither sees a half-written key. */
function createKeyFile(dataDir: string, file: string): void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const draft = `${file}.${randomBytes(6).toString('hex')}`;
  try {
    writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}
