import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

const SLUICE = 'http://127.0.0.1:7420';

export default defineConfig({
  // Relative to the page's <base>, which the api sets, so that one build works under any path.
  base: './',
  plugins: [react()],
  build: { outDir: '../../dist/console', emptyOutDir: true, reportCompressedSize: false, chunkSizeWarningLimit: 800 },
  server: { proxy: { '/v1': SLUICE, '/mcp': { target: SLUICE, changeOrigin: true, headers: { origin: SLUICE } } } },
});
