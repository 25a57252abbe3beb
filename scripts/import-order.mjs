/** Which part of the source may import which. Paths are relative to the checkout. */
import { posix } from 'node:path';
import { parseSync, Visitor } from 'vite';

/** The folders of src/main. Each may import only those before it. */
const LAYERS = [
  'store',
  'settings',
  'terminal',
  'keeper',
  'providers',
  'rights',
  'decisions',
  'tracking',
  'admission',
  'agents',
  'editor',
  'git',
  'orchestration',
  'review',
  'attention',
  'remote',
  'palette',
  'history',
  'api',
  'gateway',
  'desktop',
];
/** The files directly in src/main put the layers together. */
const ASSEMBLY = 'main';
/** What each part outside src/main may import besides itself. */
const NEEDS = {
  shared: [],
  renderer: ['shared'],
  preload: ['shared'],
  practice: ['shared', 'main/providers'],
  cli: ['shared', ASSEMBLY, ...LAYERS.filter((layer) => layer !== 'desktop').map((layer) => `main/${layer}`)],
};
/** The page's calls are typed by these tables. It takes nothing else from them, so none of their code reaches it. */
const TABLES = ['src/main/api/table/index.ts', 'src/main/desktop/table.ts'];
const WITHOUT_NODE = ['shared', 'renderer', 'preload'];
const APP_ENTRY = 'src/main/index.ts';

/** One sentence for each import in a source file that breaks the order. */
export function violations(file, source) {
  const part = partOf(file);
  if (!mayImport(part)) return [`${file}: src/${part} has no place in scripts/import-order.mjs`];
  return specifiers(file, source).flatMap(({ specifier, typesOnly }) => {
    const fault = faultOf(file, part, specifier, typesOnly);
    return fault ? [`${file}: imports ${specifier}, but ${fault}`] : [];
  });
}

function faultOf(file, part, specifier, typesOnly) {
  const onDesktop = part === 'main/desktop' || file === APP_ENTRY;
  if (/^electron(\/|$)/.test(specifier)) {
    return onDesktop || part === 'preload' ? null : 'only the desktop and the preload script may use Electron';
  }
  if (specifier.startsWith('node:')) return WITHOUT_NODE.includes(part) ? `src/${part} runs without Node` : null;
  if (!specifier.startsWith('.')) return null;

  const target = posix.join(posix.dirname(file), specifier);
  if (!target.startsWith('src/')) return null;
  if (part === 'renderer' && typesOnly && TABLES.includes(target)) return null;
  const other = partOf(target);
  if (other !== part && !mayImport(part).includes(other)) return `src/${part} may not import src/${other}`;
  const loadsElectron = other === 'main/desktop' || target === APP_ENTRY;
  return loadsElectron && !onDesktop ? 'that would bring Electron into the core' : null;
}

function mayImport(part) {
  const layers = LAYERS.map((layer) => `main/${layer}`);
  if (part === ASSEMBLY) return ['shared', ...layers];
  return layers.includes(part) ? ['shared', ...layers.slice(0, layers.indexOf(part))] : NEEDS[part];
}

function partOf(path) {
  const [, top, folder, ...rest] = path.split('/');
  return top === 'main' && rest.length > 0 ? `main/${folder}` : top;
}

function specifiers(file, source) {
  const found = [];
  const note = (node) => {
    const specifier = node.source?.value;
    if (typeof specifier === 'string') found.push({ specifier, typesOnly: node.importKind === 'type' });
  };
  new Visitor({
    ImportDeclaration: note,
    ImportExpression: note,
    ExportAllDeclaration: note,
    ExportNamedDeclaration: note,
    TSImportType: note,
  }).visit(parseSync(file, source).program);
  return found;
}
