/** All that the practice agent can say and do. The project that it talks about is made up. */
import { LABELS } from '../main/providers/practice/answers.ts';
import type { PracticeRequest } from '../main/providers/practice/hooks.ts';
import type { Question } from '../shared/decisions.ts';
import { HOW_TO_REPORT } from '../shared/tasks.ts';
import type { Reply } from './dialog.ts';
import { styled } from './style.ts';

/** What a script may do in its turn. Each wait rejects when the user interrupts. */
export interface Stage {
  work(label: string, ms: number): Promise<void>;
  say(text: string): void;
  /** Shows a finished tool call. */
  show(call: string, output: string, kind?: 'tool' | 'denied'): void;
  /** Completes its task, with what it said last as the summary. */
  report(): Promise<void>;
  /** Opens a dialog and gives a reply for each page. The pre-tool hook comes first, unless it is `sudden`. */
  ask(request: PracticeRequest, mode?: 'sudden'): Promise<Reply[]>;
}

export type Script = (stage: Stage) => Promise<void>;

/** Long enough to see the spinner, and short enough not to be waited for. */
const BEAT_MS = 400;
const SLOW_MS = 20_000;
const PERMISSION = { choices: [LABELS.yes, LABELS.no, LABELS.session], field: LABELS.why };
const APPROVALS: readonly string[] = [LABELS.yes, LABELS.session, LABELS.approve];

const DIFF = `--- src/retry.ts
+++ src/retry.ts
@@ -11,5 +11,6 @@
     return await send(request);
   } catch (error) {
-    await sleep(1000);
+    const delay = 250 * 2 ** attempt;
+    await sleep(Math.min(delay, 8000));
   }
 }`;

const PLAN = `## Back off between retries

Every caller retries after **one fixed second**, so they all come back at once.

1. Double the delay in \`src/retry.ts\`, from 250 ms up to 8 s.
2. Add jitter, so that callers spread out.
3. Cover both in \`test/retry.test.ts\`.

\`\`\`ts
const delay = Math.min(250 * 2 ** attempt, 8000);
\`\`\``;

const QUESTIONS: Question[] = [
  {
    text: 'How should the delay grow?',
    header: 'Delay',
    options: [
      { label: 'Double it', description: '250 ms, 500 ms, 1 s and so on' },
      { label: 'Add a second', description: '1 s, 2 s, 3 s and so on' },
    ],
    multiple: false,
    free_text: true,
  },
  {
    text: 'Which failures are retried?',
    header: 'Failures',
    options: [
      { label: 'Timeouts', description: 'No reply within 30 s' },
      { label: 'Rate limits', description: 'Status 429' },
      { label: 'Server errors', description: 'Status 500 to 599' },
    ],
    multiple: true,
    free_text: true,
  },
  {
    text: 'What is the setting called?',
    header: 'Name',
    options: [
      { label: 'retries', description: '' },
      { label: 'maxAttempts', description: '' },
    ],
    multiple: false,
    free_text: true,
  },
];

const KEYWORDS: Record<string, { does: string; script: Script }> = {
  test: { does: 'asks to run a command', script: runTests },
  curl: { does: 'asks to reach the network', script: curl },
  edit: { does: 'asks to apply a diff', script: edit },
  ask: { does: 'asks you a question', script: question },
  form: { does: 'asks several questions', script: form },
  plan: { does: 'asks you to review a plan', script: plan },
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
  const request = { detail: 'git push --force origin main', reason: 'Publish the rebased branch' };
  if (await shell(stage, request, 'main -> main (forced update)', 'sudden')) {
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
  const request = { detail: 'npm test', reason: 'Check that the retry cases still pass' };
  const ran = await shell(stage, request, 'Test files  6 passed\nTests  42 passed');
  stage.say(ran ? 'All 42 tests pass, including the retry cases.' : "Understood. I haven't run the tests.");
}

async function runCommand(stage: Stage, command: string): Promise<void> {
  await stage.work('Thinking', BEAT_MS);
  const ran = await shell(
    stage,
    { detail: command, reason: 'You asked me to run it' },
    'Allowed (practice: nothing was run)',
  );
  stage.say(ran ? 'Done. A real agent would have run that command.' : "Understood. I won't run it.");
}

async function curl(stage: Stage): Promise<void> {
  await stage.work('Thinking', BEAT_MS);
  const host = 'api.example.com';
  const request = { detail: `curl -I https://${host}/v1/status`, reason: 'See whether it sends Retry-After', host };
  const ran = await shell(stage, request, 'HTTP/2 429\nretry-after: 2');
  stage.say(ran ? 'The server says how long to wait, so we can honour that.' : "Understood. I'll stay offline.");
}

async function edit(stage: Stage): Promise<void> {
  await stage.work('Reading', BEAT_MS);
  stage.say("I'll replace the fixed delay with exponential backoff.");
  const title = 'Edit src/retry.ts';
  if (await isApproved(stage, { tool: 'edit', title, detail: DIFF, ...PERMISSION })) {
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
  const [reply] = await stage.ask({ tool: 'question', title: 'Choose a fallback', detail, choices });
  stage.say(`"${reply?.chosen[0]}" it is. I'll build on that.`);
}

async function form(stage: Stage): Promise<void> {
  await stage.work('Thinking', BEAT_MS);
  const detail = QUESTIONS.map(({ text }) => text).join('\n');
  const replies = await stage.ask({ tool: 'form', title: 'Set up retries', detail, choices: [], questions: QUESTIONS });
  const rows = replies.map(
    ({ chosen, words }, index) => `${QUESTIONS[index]?.header}: ${[...chosen, ...(words ? [words] : [])].join(', ')}`,
  );
  stage.say(["Thank you. I'll build on that.", ...rows].join('\n'));
}

async function plan(stage: Stage): Promise<void> {
  await stage.work('Planning', BEAT_MS);
  const offer = { choices: [LABELS.approve, LABELS.keepPlanning], field: LABELS.why };
  const approved = await isApproved(stage, { tool: 'plan', title: 'Review the plan', detail: PLAN, ...offer });
  stage.say(approved ? "The plan is approved. Say edit, and I'll start." : "Understood. I'll rethink the plan.");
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
async function shell(
  stage: Stage,
  command: Pick<PracticeRequest, 'detail' | 'reason' | 'host'>,
  output: string,
  mode?: 'sudden',
): Promise<boolean> {
  const allowed = await isApproved(stage, { tool: 'shell', title: 'Run a command', ...command, ...PERMISSION }, mode);
  stage.show(`Run ${command.detail}`, allowed ? output : 'Denied', allowed ? 'tool' : 'denied');
  return allowed;
}

/** Repeats a refusal's words, to show that they were heard. */
async function isApproved(stage: Stage, request: PracticeRequest, mode?: 'sudden'): Promise<boolean> {
  const [reply] = await stage.ask(request, mode);
  if (reply?.words) stage.say(`You said: ${reply.words}`);
  return reply?.chosen.some((label) => APPROVALS.includes(label)) ?? false;
}
