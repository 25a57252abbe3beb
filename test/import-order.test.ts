import { expect, test } from 'vitest';
import { violations } from '../scripts/import-order.mjs';

const check = (file, specifier) => violations(`src/${file}`, `import { x } from '${specifier}';`);

test.each([
  ['main/settings/file.ts', '../store/news.ts'],
  ['main/admission/fence.ts', '../tracking/tracker.ts'],
  ['main/providers/codex/screen.ts', '../../../shared/state.ts'],
  ['main/core.ts', './gateway/server.ts'],
  ['main/index.ts', './desktop/window.ts'],
  ['main/index.ts', 'electron'],
  ['main/desktop/window.ts', 'electron'],
  ['preload/index.ts', 'electron'],
  ['renderer/panes/Pane.tsx', '../../shared/state.ts'],
  ['shared/state.ts', 'zod'],
  ['cli/serve.ts', '../main/core.ts'],
])('%s may import %s', (file, specifier) => {
  expect(check(file, specifier)).toEqual([]);
});

test.each([
  ['main/tracking/tracker.ts', '../admission/fence.ts', 'src/main/tracking may not import src/main/admission'],
  ['main/gateway/server.ts', '../core.ts', 'src/main/gateway may not import src/main'],
  ['main/core.ts', 'electron', 'only the desktop'],
  ['main/core.ts', './desktop/window.ts', 'would bring Electron'],
  ['main/gateway/server.ts', 'electron/main', 'only the desktop'],
  ['cli/open.ts', '../main/index.ts', 'would bring Electron'],
  ['shared/state.ts', 'node:fs', 'runs without Node'],
  ['shared/state.ts', '../main/store/log.ts', 'src/shared may not import'],
  ['renderer/App.tsx', '../preload/index.ts', 'src/renderer may not import src/preload'],
  ['main/misc/thing.ts', 'zod', 'src/main/misc has no place'],
])('%s may not import %s', (file, specifier, cause) => {
  expect(check(file, specifier)).toEqual([expect.stringContaining(cause)]);
});

test.each([
  "import 'electron';",
  "import type { App } from 'electron';",
  "export * from 'electron';",
  "export { app } from 'electron';",
  "await import('electron');",
  "type App = import('electron').App;",
])('%s counts as an import', (source) => {
  expect(violations('src/main/core.ts', source)).toHaveLength(1);
});

test('the page may take types from the tables of operations, and nothing else', () => {
  const page = (source) => violations('src/renderer/app/bridge.ts', source);
  expect(page("import type { Table } from '../../main/api/table/index.ts';")).toEqual([]);
  expect(page("import { TABLE } from '../../main/api/table/index.ts';")).toHaveLength(1);
  expect(page("import type { Pane } from '../../main/agents/pane.ts';")).toHaveLength(1);
});

test('a comment or a string is not an import', () => {
  expect(violations('src/main/core.ts', `// import 'electron'\nconst code = "import 'electron'";`)).toEqual([]);
});
