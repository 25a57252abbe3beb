import { readFile } from 'node:fs/promises';
import { Command } from 'commander';
import type { SavedScreen } from '../shared/agents.ts';
import { dataDirOption } from './data-dir-option.ts';

export function explainCommand(): Command {
  return new Command('explain')
    .description('read saved screens, and print what each shows and which rule says so')
    .argument('<file...>', 'JSON files, as GET /v1/agents/{agent}/screen gives them')
    .option('--as <profile>', 'read them as this agent, such as one that you are declaring')
    .addOption(dataDirOption())
    .action(explainFiles);
}

async function explainFiles(files: string[], { as, dataDir }: { as?: string; dataDir: string }): Promise<void> {
  const { explain } = await import('../main/providers/explain.ts');
  const { Profiles } = await import('../main/providers/profiles.ts');
  const profiles = new Profiles(dataDir);
  for (const file of files) {
    try {
      const saved = await readScreen(file);
      console.log(JSON.stringify({ file, ...explain(saved, profiles.byId(as ?? saved.provider)) }));
    } catch (error) {
      console.error(`interlock: ${file}: ${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
}

async function readScreen(file: string): Promise<SavedScreen> {
  const { SavedScreen } = await import('../shared/agents.ts');
  const { data, error } = SavedScreen.safeParse(JSON.parse(new TextDecoder().decode(await readFile(file))));
  if (data) return data;
  const causes = error.issues.map(({ path, message }) => [...path, message].join(': '));
  throw new Error(`not a saved screen (${causes.join('; ')})`);
}
