import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LISTING_FILE, mcpListing } from './mcp-listing.ts';
import { FOLDER, referencePages } from './pages.ts';

for (const [file, text] of Object.entries(referencePages())) writeFileSync(join(FOLDER, file), text);
writeFileSync(LISTING_FILE, await mcpListing());
