import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

const GATEWAY = 'http://127.0.0.1:4000';

export default defineConfig({
  plugins: [react()],
  // Relative addresses, so that the console also works under a proxy's path.
  base: './',
  logLevel: 'warn',
  build: {
    outDir: '../dist/ui',
    emptyOutDir: true,
    assetsDir: 'console',
    assetsInlineLimit: 0,
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    reportCompressedSize: false,
    license: { fileName: 'LICENSES.md' },
  },
  server: {
    proxy: Object.fromEntries(['/graphql', '/api/', '/console/frame'].map((path) => [path, { target: GATEWAY }])),
  },
});
