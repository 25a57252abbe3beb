/** Plays one scene on one agent, and gives its labelled captures. */
import type { AgentName } from '../agents/rig/homes.ts';
import type { LabelledScreen } from '../saved-screens.ts';
import { type Actor, CAST } from './cast.ts';
import type { Capture, Scene, Step } from './scenes.ts';
import { openStage, type Size, type Stage } from './stage.ts';

export interface Take {
  name: string;
  text: string;
  screen: LabelledScreen;
}

/** Steps are played in a window with room for all that they wait for. Each capture resizes it. */
const PLAYING_SIZE = { cols: 120, rows: 40 };

export async function* play(agent: AgentName, scene: Scene, sizes: Size[]): AsyncGenerator<Take> {
  const stage = await openStage(agent, scene, PLAYING_SIZE);
  try {
    if (scene.setting !== 'untrusted') await start(stage, CAST[agent]);
    for (const step of scene.steps) {
      if (!('capture' in step)) {
        await perform(stage, step, CAST[agent]);
        continue;
      }
      await stage.holdsStill();
      for (const size of sizes) {
        const { text, ...saved } = await stage.capture(size);
        const name = `${agent}-scene-${step.capture}-${size.cols}x${size.rows}`;
        yield { name, text, screen: { ...saved, ...labelsOf(step, CAST[agent], text) } };
      }
      if (step !== scene.steps.at(-1)) await stage.capture(PLAYING_SIZE);
    }
  } finally {
    await stage.close();
  }
}

async function start(stage: Stage, { alwaysAsksTrust, started }: Actor) {
  if (alwaysAsksTrust) {
    await stage.shows('Trust this folder');
    await stage.holdsStill();
    stage.type('\r');
  }
  await stage.shows(started);
  await stage.hasStarted();
  await stage.holdsStill();
}

async function perform(stage: Stage, step: Exclude<Step, Capture>, { own = {}, keyFor = {} }: Actor) {
  const paste = (text: string) => stage.type(`\x1b[200~${stage.inert(text)}\x1b[201~`);
  if ('shows' in step) await stage.shows(own[step.shows] ?? step.shows);
  else if ('fires' in step) await stage.until(`the ${step.fires} hook`, () => stage.fired.has(step.fires));
  else if ('model' in step) await stage.until('a request to the model', () => stage.model.holding);
  else if ('press' in step) stage.type(own[step.press] ?? step.press);
  else if ('paste' in step) paste(step.paste);
  else if (step.send in keyFor) stage.type(keyFor[step.send]);
  else {
    const { answer } = step;
    const send = own[step.send] ?? step.send;
    await stage.holdsStill();
    stage.fired.clear();
    stage.model.answer =
      answer &&
      ((dialect) => {
        const reply = answer(dialect, stage.world);
        // An error stands through the agent's retries. A call is made once.
        if (!('status' in reply)) stage.model.answer = undefined;
        return reply;
      });
    paste(`${send} `);
    await stage.shows(send);
    await stage.takesInPaste();
    stage.type(stage.submitKey);
  }
}

function labelsOf({ is, draft, queued, dialog, ending, cause }: Capture, actor: Actor, text: string) {
  const hidden = is === 'unknown' || (dialog && actor.queueHiddenBy.includes(dialog));
  return {
    expect: { activity: is, pending_input: queued ? 'yes' : hidden ? 'unknown' : 'no', draft: draft ?? false },
    scripted: { dialog: dialog ?? null, ending: cause?.test(text) === false ? 'unknown' : (ending ?? null) },
  } as const;
}
