import { spawn } from 'node:child_process';
import { once } from 'node:events';

const COMMAND_LIMIT_MS = 10 * 60_000;
const running = new Set();

process.on('exit', () => running.forEach(interrupt));
process.on('SIGINT', () => process.exit(1));

/** As Ctrl-C does: to the whole process group, since neither a shell nor npx passes a signal on. */
function interrupt(child) {
  try {
    process.kill(-child.pid, 'SIGINT');
  } catch {
    // It has just ended.
  }
}

/** Starts a line of shell in a place, which is `{ cwd, env }`. */
export function start(line, place) {
  const child = spawn(line, { ...place, shell: true, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const said = { stdout: '', all: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => {
    said.stdout += text;
    said.all += text;
  });
  child.stderr.setEncoding('utf8').on('data', (text) => {
    said.all += text;
  });
  running.add(child);
  const limit = setTimeout(interrupt, COMMAND_LIMIT_MS, child);
  const ended = once(child, 'close').then(([code, signal]) => {
    clearTimeout(limit);
    running.delete(child);
    return code ?? signal;
  });
  return { said, ended, isRunning: () => running.has(child), stop: () => interrupt(child) };
}

/** Runs a line to its end, and gives its standard output. */
export async function run(line, place) {
  const { said, ended } = start(line, place);
  const code = await ended;
  if (code !== 0) throw new Error(`In ${place.cwd}, "${line}" ended with ${code}:\n${said.all}`);
  return said.stdout;
}

export const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
