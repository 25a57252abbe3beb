import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FOLDER, referencePages } from './pages.ts';

for (const [file, text] of Object.entries(referencePages())) writeFileSync(join(FOLDER, file), text);
