/** All that the practice agent can say and do. The project that it talks about is made up. */
import type { PracticeRequest } from '../main/providers/practice/hooks.ts';
import { HOW_TO_REPORT } from '../shared/tasks.ts';
import { styled } from './style.ts';

/** What a script may do in its turn. Each wait rejects when the user interrupts. */
export interface Stage {
  work(label: string, ms: number): Promise<void>;
  say(text: string): void;
  /** Shows a finished tool call. */
  show(call: string, output: string, kind?: 'tool' | 'denied'): void;
  /** Completes its task, with what it said last as the summary. */
  report(): Promise<void>;
  /** Opens a dialog and gives the index of the choice. The pre-tool hook comes first, unless it is `sudden`. */
  ask(request: PracticeRequest, mode?: 'sudden'): Promise<number>;
}

export type Script = (stage: Stage) => Promise<void>;

/** Long enough to see the spinner, and short enough not to be waited for. */
const BEAT_MS = 400;
const SLOW_MS = 20_000;
const YES_OR_NO = ['Yes', 'No'];
const YES = 0;

const DIFF = `@@ -12,3 +12,4 @@
   } catch (error) {
-    await sleep(1000);
+    const delay = 250 * 2 ** attempt;
+    await sleep(Math.min(delay, 8000));
   }`;

const KEYWORDS: Record<string, { does: string; script: Script }> = {
  test: { does: 'asks to run a command', script: runTests },
  edit: { does: 'asks to apply a diff', script: edit },
  ask: { does: 'asks you a question', script: question },
  slow: { does: 'works for 20 s, or until Esc', script: slow },
  fail: { does: 'ends in an API error', script: fail },
  race: { does: 'asks between paste and Enter', script: afterRace },
};

export const WELCOME = [
  styled('bold', 'Practice agent'),
  styled('dim', 'Scripted: it has no model, runs nothing and touches no files.'),
  '',
  'Send any prompt, or one with a keyword:',
  ...Object.entries(KEYWORDS).map(([word, { does }]) => `  ${styled('cyan', word.padEnd(4))}  ${does}`),
  `  ${styled('cyan', 'run:')}  asks to run what follows`,
  '',
  `Send ${styled('cyan', 'race')} with “Send a prompt” to see Interlock hold back its Enter.`,
].join('\n');

/** The first keyword in the prompt decides. */
export function scriptFor(prompt: string): Script {
  if (prompt.includes(HOW_TO_REPORT)) return asTask(scriptFor(prompt.replace(HOW_TO_REPORT, '')));
  const [, command] = /\brun:\s*(\S.*)/is.exec(prompt) ?? [];
  if (command) return (stage) => runCommand(stage, command.trimEnd());
  const [, word = ''] = new RegExp(`\\b(${Object.keys(KEYWORDS).join('|')})s?\\b`, 'i').exec(prompt) ?? [];
  return KEYWORDS[word.toLowerCase()]?.script ?? reply;
}

export function startsRace(pasted: string): boolean {
  return scriptFor(pasted) === afterRace;
}

/** A request with no warning, as a background task might make. An Enter that follows the paste blindly approves it. */
export async function race(stage: Stage): Promise<void> {
  if (await shell(stage, 'git push --force origin main', 'main -> main (forced update)', 'sudden')) {
    stage.say('That was allowed. Your prompt is still in the composer, unsent.');
  } else {
    stage.say("I won't push. Your prompt is still in the composer, unsent.");
  }
}

function asTask(script: Script): Script {
  return async (stage) => {
    await script(stage);
    await stage.report();
  };
}

async function afterRace(stage: Stage): Promise<void> {
  await stage.work('Thinking', BEAT_MS);
  stage.say(
    'Your prompt arrived, once and whole. When it is pasted, I ask to force-push before the Enter can follow, ' +
      'and a blind Enter would answer Yes.',
  );
}

async function reply(stage: Stage): Promise<void> {
  await stage.work('Reading', BEAT_MS);
  stage.show('Read src/retry.ts', '48 lines');
  await stage.work('Thinking', BEAT_MS);
  stage.say(
    'The client retries a failed request after a fixed second, so every caller comes back at the same moment. ' +
      'Exponential backoff would spread them out. I can edit it, or run the tests first.',
  );
}

async function runTests(stage: Stage): Promise<void> {
  await stage.work('Thinking', BEAT_MS);
  stage.say("I'll run the suite to see where we stand.");
  const ran = await shell(stage, 'npm test', 'Test files  6 passed\nTests  42 passed');
  stage.say(ran ? 'All 42 tests pass, including the retry cases.' : "Understood. I haven't run the tests.");
}

async function runCommand(stage: Stage, command: string): Promise<void> {
  await stage.work('Thinking', BEAT_MS);
  const ran = await shell(stage, command, 'Allowed (practice: nothing was run)');
  stage.say(ran ? 'Done. A real agent would have run that command.' : "Understood. I won't run it.");
}

async function edit(stage: Stage): Promise<void> {
  await stage.work('Reading', BEAT_MS);
  stage.say("I'll replace the fixed delay with exponential backoff.");
  const title = 'Edit src/retry.ts';
  if ((await stage.ask({ tool: 'edit', title, detail: DIFF, choices: YES_OR_NO })) === YES) {
    stage.show(title, '2 lines added, 1 removed');
    stage.say('Retries now start at 250 ms and double each time, up to 8 s.');
  } else {
    stage.show(title, 'Denied', 'denied');
    stage.say("Understood. I've left the file as it was.");
  }
}

async function question(stage: Stage): Promise<void> {
  await stage.work('Thinking', BEAT_MS);
  const choices = ['Throw the last error', 'Return a cached copy', 'Keep retrying'];
  const detail = 'What should happen when the last retry fails?';
  const choice = choices[await stage.ask({ tool: 'question', title: 'Choose a fallback', detail, choices })];
  stage.say(`"${choice}" it is. I'll build on that.`);
}

async function slow(stage: Stage): Promise<void> {
  stage.say("I'll trace every caller of the client. This takes a while.");
  await stage.work('Searching', SLOW_MS);
  stage.show('Search "withRetry("', '14 matches in 9 files');
  stage.say('All 14 callers use the default delay, so the change is safe.');
}

async function fail(stage: Stage): Promise<void> {
  await stage.work('Thinking', BEAT_MS);
  throw new Error('API error 529: the model is overloaded (scripted).');
}

/** Asks to run a command, shows the outcome, and says whether it was allowed. */
async function shell(stage: Stage, command: string, output: string, mode?: 'sudden'): Promise<boolean> {
  const request: PracticeRequest = { tool: 'shell', title: 'Run a command', detail: command, choices: YES_OR_NO };
  const allowed = (await stage.ask(request, mode)) === YES;
  stage.show(`Run ${command}`, allowed ? output : 'Denied', allowed ? 'tool' : 'denied');
  return allowed;
}
