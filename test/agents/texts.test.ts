/** Texts that an agent draws otherwise than they were written: each is confirmed, and leaves the composer empty. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { mainly } from './rig/homes.ts';
import { startSession } from './rig/session.ts';
import { decide, sendConfirmed } from './rig/user.ts';
import { addSettings } from './rig/users/gemini.ts';

const PICTURE = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

const THAI = 'ทำน้ำให้ที่นี่ ຄຳນ້ຳ ພາສາລາວ';
const HINDI = 'हिन्दी क्षत्रिय नमस्ते श्री';

/** Each text, and a part of it that the model must hear once. */
const textsAbout = (picture: string) => [
  ['See [Image #1], [paste #1 +30 lines], [Pasted Text: 9 lines] and [Image 1]', 'See [Image #1], [paste'],
  [`Look at this:\n${picture}\nWhat is it?`, 'What is it?'],
  [`Look:\n1\n2\n3\n${picture}\nWhat of it?`, 'What of it?'],
  [picture],
  [THAI, 'ทำน้ำให้ที่นี่'],
  ['हिन्दी क्षत्रिय தமிழ் கொண்டு বাংলা മലയാളം ශ්‍රී မြန်မာ ខ្មែរ བོད་སྐད', 'தமிழ் கொண்டு বাংলা'],
  [`${`${HINDI} `.repeat(12)}अंत`, 'श्री अंत'],
  ['مَرْحَبًا بالعالم שָׁלוֹם עולם 한국어 ｶﾞｷﾞ Sil\u00ADben', 'עולם 한국어'],
  ['👨‍👩‍👧‍👦 🏳️‍🌈 👍🏽 🇯🇵 1️⃣ ❤️ 𠮷 from me@example.com', '👍🏽 🇯🇵'],
];

test.concurrent.for(mainly('claude', 'copilot'))('%s takes any text', async (name, { expect, onTestFinished }) => {
  const { agent, model, gateway, stop } = await startSession(name, (setUp, place) => {
    if (name === 'gemini') addSettings(place, { ui: { escapePastedAtSymbols: true } });
    return setUp;
  });
  onTestFinished(stop);
  const picture = join(gateway.cwd, 'dot.png');
  writeFileSync(picture, Buffer.from(PICTURE, 'base64'));

  for (const [text, part] of textsAbout(picture)) {
    await sendConfirmed(agent, text);
    await agent.ready();
    if (part) expect(model.timesHeard(part), part).toBe(1);
  }
});

test.for([
  ['its usual', {}],
  ['its plain', { COLORTERM: '' }],
])('copilot keeps %s frame under rows with vowel signs', async ([, colours], { expect, onTestFinished }) => {
  const { agent, stop } = await startSession('copilot', (setUp) => ({
    ...setUp,
    rows: 14,
    env: { ...setUp.env, ...colours },
  }));
  onTestFinished(stop);
  for (const text of [`${THAI} 1`, 'In plain letters.', `${THAI} `.repeat(7), `${HINDI} `.repeat(7), `${HINDI} 2`]) {
    await sendConfirmed(agent, text);
    await agent.ready();
    expect(await agent.screen()).toMatch(/\n ~\/demo *\n(?:╻▄+\n┃\n╹▀+|─+\n❯\n─+)\n.*scripted\s*$/);
  }
});

test('copilot shows the whole of a command with vowel signs, and its card answers', async ({ onTestFinished }) => {
  const { agent, model, made, stop } = await startSession('copilot');
  onTestFinished(stop);
  model.answerNext((dialect) => ({
    calls: [dialect.shell(`echo ${'ทำ'.repeat(36)} is the word for it; touch the-tail`)],
  }));
  await sendConfirmed(agent, 'Go on.');
  await agent.shows(/│ │ echo .* touch the-tail +│ │/);
  await decide(agent, 'touch the-tail', 'allow');
  await agent.until(() => made('the-tail'));
});
