import { resolve } from 'node:path';

/** The folder that holds `bin`, `out` and `resources`. It is two above both src/cli and out/main. */
export const APP_ROOT = resolve(import.meta.dirname, '..', '..');
