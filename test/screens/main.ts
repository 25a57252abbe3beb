/** Plays the scenes on the real agents, and reports each rule that misreads a capture. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { AGENTS, type AgentName } from '../agents/rig/homes.ts';
import { FOLDER } from '../saved-screens.ts';
import { type Finding, findingIn } from './findings.ts';
import { play, type Take } from './play.ts';
import { SCENES } from './scenes.ts';
import type { Size } from './stage.ts';

const SIZES = '40x20,64x24,120x40,200x50';

function parseSizes(list: string): Size[] {
  return list.split(',').map((size) => {
    const [, cols, rows] = /^([1-9]\d{1,2})x([1-9]\d{1,2})$/.exec(size) ?? [];
    if (!cols) throw new InvalidArgumentError(`"${size}" is not a size from 10x10 to 999x999, such as 80x24.`);
    return { cols: Number(cols), rows: Number(rows) };
  });
}

const options = new Command('npm run screens --')
  .addOption(new Option('--agent <names...>', 'only these agents').choices(AGENTS))
  .addOption(new Option('--scene <names...>', 'only these scenes').choices(SCENES.map(({ name }) => name)))
  .addOption(new Option('--sizes <list>', 'columns x rows').argParser(parseSizes).default(parseSizes(SIZES), SIZES))
  .option('--write', 'keep the captures as fixtures')
  .option('--latest', 'use the newest agents in place of the pinned ones')
  .parse(process.argv, { from: 'node' })
  .opts<{ agent?: AgentName[]; scene?: string[]; sizes: Size[]; write?: true }>();

const misread: (Take & Finding)[] = [];
const unplayed: string[] = [];
const versions = new Set<string>();
let captured = 0;

async function playScenes(agent: AgentName) {
  for (const scene of SCENES) {
    if (scene.only?.includes(agent) === false || options.scene?.includes(scene.name) === false) continue;
    if (scene.except?.includes(agent)) continue;
    console.error(`› ${agent}: ${scene.name}`);
    try {
      for await (const take of play(agent, scene, options.sizes)) await review(take);
    } catch (error) {
      unplayed.push(`${agent}: the scene ${scene.name} could not be played. ${(error as Error).message}`);
    }
  }
}

async function review(take: Take) {
  const { name, screen } = take;
  captured++;
  versions.add(`${screen.provider} ${screen.version}`);
  if (options.write) writeFileSync(join(FOLDER, `${name}.json`), `${JSON.stringify(screen, null, 1)}\n`);
  const finding = findingIn(screen);
  if (finding) misread.push({ ...take, ...finding });
}

await Promise.all((options.agent ?? AGENTS).map(playScenes));

misread.sort((a, b) => Number(b.falseReady) - Number(a.falseReady) || a.rule.localeCompare(b.rule));
for (const { falseReady, rule, name, differences, text } of misread) {
  console.log(`\n${falseReady ? 'FALSE READY' : 'MISREAD'} by ${rule} in ${name}: ${differences.join('; ')}`);
  console.log(text.trimEnd().replace(/^/gm, '  | '));
}
for (const failure of unplayed) console.log(`\n${failure}`);
const falseReadies = misread.filter(({ falseReady }) => falseReady).length;
console.log(`\n${captured - misread.length} of ${captured} screens read exactly (${[...versions].sort().join(', ')}).`);
console.log(`False readies: ${falseReadies}. Scenes not played to their end: ${unplayed.length}.`);
process.exitCode = misread.length + unplayed.length > 0 ? 1 : 0;
