import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LISTING_FILE, mcpListing } from '../scripts/reference/mcp-listing.ts';
import { FOLDER, referencePages } from '../scripts/reference/pages.ts';

const pages = referencePages();

test.each(Object.keys(pages))('docs/reference/%s is what the source gives', (file) => {
  expect(readFileSync(join(FOLDER, file), 'utf8'), 'This page is stale. Run `npm run reference`').toBe(pages[file]);
});

test("the MCP server's listing is what its tools give", async () => {
  expect(readFileSync(LISTING_FILE, 'utf8'), 'This file is stale. Run `npm run reference`').toBe(await mcpListing());
});

test("the reference does not depend on the user's folders", () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('HOME', '/home/another');
  vi.stubEnv('INTERLOCK_DATA_DIR', '/home/another/data');

  expect(referencePages()).toEqual(pages);
});
