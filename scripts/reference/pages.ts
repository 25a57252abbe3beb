/** The pages of docs/reference. They depend on the source alone, so every machine makes the same ones. */
import { join } from 'node:path';
import { commandsPage } from './commands.ts';
import { routesPage, toolsPage } from './routes.ts';
import { settingsPage } from './settings.ts';

export const FOLDER = join(import.meta.dirname, '../../docs/reference');

const NOTICE = '<!-- Made from the source by `npm run reference`. Edit the source, and run that again. -->';

export function referencePages(): Record<string, string> {
  const page = (blocks: string[]): string => `${[NOTICE, ...blocks].filter(Boolean).join('\n\n')}\n`;
  return {
    'routes.md': page(routesPage()),
    'commands.md': page(commandsPage()),
    'settings.md': page(settingsPage()),
    'mcp.md': page(toolsPage()),
  };
}
