/** Everything is bundled but Electron and package.json's `dependencies`: node-pty and koffi, which are native. */
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

/** The main process serves no file while the core starts, so the fonts of the first screen are in the stylesheet. */
const FIRST_FONTS = /(-latin-wght-|noto-sans-symbols).*\.woff2$/;

/** Each bundle ships beside the licences of the libraries in it. */
const license = { fileName: 'third-party-licences.md' };

/** Names what runs on another machine, so that a window can tell whether it must upgrade that one. */
function digestOfCore(): string {
  const files = readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((path) => /(?<!\.test)\.ts$/.test(path) && !path.startsWith('renderer'))
    .sort();
  const hash = createHash('sha256').update(readFileSync('package.json'));
  for (const path of files) hash.update(readFileSync(`src/${path}`));
  return hash.digest('hex').slice(0, 12);
}

export default defineConfig({
  main: {
    define: { BUILD: JSON.stringify(digestOfCore()) },
    build: {
      license,
      rolldownOptions: {
        input: {
          index: 'src/main/index.ts',
          cli: 'src/cli/index.ts',
          mcp: 'src/cli/mcp/main.ts',
          keeper: 'src/main/keeper/main.ts',
          practice: 'src/practice/index.ts',
          'first-use': 'scripts/first-use.mjs',
        },
        // Chunks sit beside the entries, so `import.meta.dirname` is out/main in every module.
        output: { chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: {
      // A sandboxed renderer loads only CommonJS.
      rolldownOptions: { input: 'src/preload/index.ts', output: { format: 'cjs', entryFileNames: 'index.cjs' } },
    },
  },
  renderer: {
    plugins: [react()],
    build: {
      license,
      minify: true,
      assetsInlineLimit: (file) => FIRST_FONTS.test(file),
      // The page loads from disk, so the size of a chunk costs no download.
      chunkSizeWarningLimit: 5000,
      // The "use client" lines in React libraries are meant for server rendering.
      rolldownOptions: { checks: { moduleLevelDirective: false } },
    },
  },
});
