import { accessSync, constants, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { SitegraphError } from '../../../contracts/failure.js';

const HOW_TO_GET_ONE =
  'Install one (apt install chromium-headless-shell, or npx playwright-core install chromium), ' +
  'or name yours with --browser PATH.';

/** The headless shell takes a fraction of the whole browser's CPU, but it cannot show a window. */
const SHELLS = ['chromium-headless-shell', 'chrome-headless-shell', 'headless_shell'];
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', 'chrome', 'microsoft-edge'];

const MAC_APPS = ['Google Chrome for Testing', 'Chromium', 'Google Chrome', 'Microsoft Edge'].map((name) =>
  join(`${name}.app`, 'Contents', 'MacOS', name),
);
const WINDOWS_APPS = [
  'Google\\Chrome\\Application\\chrome.exe',
  'Chromium\\Application\\chrome.exe',
  'Microsoft\\Edge\\Application\\msedge.exe',
];

/** The Chromium to run: `path` if given, or else the best on this machine. Throws NO_BROWSER. */
export function findBrowser(path?: string, { visible = false }: { visible?: boolean } = {}): string {
  const candidates = path
    ? [path, ...inFolders(searchPath(), [path])]
    : [...(visible ? [] : named(SHELLS)), ...named(BROWSERS), ...applications()];
  const found = candidates.find(isProgram);
  if (found) return found;
  const wanted = visible ? 'Chromium that can show a window' : 'Chromium';
  const message = path ? `The browser ${path} is not a program that can be run.` : `No ${wanted} was found.`;
  throw new SitegraphError('NO_BROWSER', message, { hint: HOW_TO_GET_ONE });
}

function named(names: string[]): string[] {
  const files = process.platform === 'win32' ? names.map((name) => `${name}.exe`) : names;
  return inFolders([...searchPath(), ...playwrightFolders()], files);
}

function applications(): string[] {
  if (process.platform === 'darwin') {
    return inFolders([...playwrightFolders(), '/Applications', join(homedir(), 'Applications')], MAC_APPS);
  }
  if (process.platform === 'win32') {
    const roots = ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA'].flatMap((name) => process.env[name] ?? []);
    return inFolders(roots, WINDOWS_APPS);
  }
  return ['/usr/lib/chromium/chromium', '/opt/google/chrome/chrome', '/snap/bin/chromium'];
}

function searchPath(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter(Boolean);
}

/** Where `playwright install` unpacks its builds, the newest first. */
function playwrightFolders(): string[] {
  const cache = process.env.PLAYWRIGHT_BROWSERS_PATH || join(userCache(), 'ms-playwright');
  return foldersIn(cache)
    .filter((folder) => /chromium[\w-]*-\d+$/.test(folder))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .flatMap(foldersIn);
}

function userCache(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches');
  if (process.platform === 'win32') return process.env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local');
  return process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
}

function inFolders(folders: string[], files: string[]): string[] {
  return files.flatMap((file) => folders.map((folder) => join(folder, file)));
}

function foldersIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
