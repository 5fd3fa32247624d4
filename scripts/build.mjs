// Compiles src/ to dist/, and bundles the console from ui/ into dist/ui/.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });
try {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
  execFileSync(process.execPath, ['scripts/bundle.mjs'], { stdio: 'inherit' });
  execFileSync(process.execPath, ['node_modules/vite/bin/vite.js', 'build', 'ui'], {
    stdio: 'inherit',
    // Under a test runner NODE_ENV is "test", which would bundle React's slow build.
    env: { ...process.env, NODE_ENV: 'production' },
  });
} catch {
  process.exit(1);
}
chmodSync('dist/cli/main.js', 0o755);
