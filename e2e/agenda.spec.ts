import { writeFileSync } from 'node:fs';
import { expect, test } from './fixture.ts';
import { openStandIn } from './stand-in.ts';

test("a pane's queue, reminders and mail are run from its agenda", async ({ desktop }) => {
  const { pane, agent } = await openStandIn(desktop);
  const agenda = pane.root.getByRole('complementary', { name: 'Agenda for stand-in' });
  const rows = agenda.getByRole('listitem');
  const press = (row: number, name: string) => rows.nth(row).getByRole('button', { name, exact: true }).click();
  const write = async (name: string, text: string) => {
    const field = agenda.getByRole('textbox', { name });
    await field.fill(text);
    await field.press('Enter');
    await expect(field).toHaveValue('');
  };
  const long = `Review the diff. ${'Look closely. '.repeat(30)}The end.`;

  await desktop.runCommand('Show the queue');
  await agenda.getByRole('button', { name: 'Pause queue' }).click();
  for (const prompt of [long, 'Run the tests', 'Never mind', 'Update the changelog'])
    await write('Queue a prompt', prompt);
  await expect(pane.status).toHaveText('Queue paused');
  await press(0, 'Edit');
  const editor = agenda.getByRole('textbox', { name: 'Edit the prompt' });
  await expect(editor).toHaveValue(long);
  await editor.fill('Review the diff');
  await editor.press('Escape');
  await editor.press('Enter');
  await expect(editor).toBeHidden();
  await press(3, 'Pause');
  await press(2, 'Cancel');
  await press(1, 'Move up');
  await expect(rows).toHaveText([/^Run the testsWaiting/, /^Review the diffWaiting/, /^Update the changelogPaused/]);
  await agenda.getByRole('button', { name: 'Close the agenda' }).click();
  await pane.root.getByRole('button', { name: /3 queued.*paused/ }).click();
  await agenda.getByRole('button', { name: 'Resume queue' }).click();
  await expect(rows.first()).toContainText('Running');
  expect(agent.taken).toEqual(['Run the tests']);

  await desktop.runCommand('Show the reminders');
  await agenda.getByRole('combobox', { name: 'How often' }).selectOption('Every');
  await write('A prompt for later', 'Check CI');
  await press(0, 'Pause');
  await expect(rows).toHaveText(['Check CIPaused · every 30 minutes']);
  await press(0, 'Delete');
  await expect(rows).toHaveCount(0);

  await desktop.runCommand('Show the mail');
  await agenda.getByRole('checkbox').click();
  await expect(agenda.getByRole('checkbox')).toBeChecked();
  await write('Write to stand-in', 'Use the staging database');
  await fetch(`${desktop.gateway.url}/v1/mail/send`, {
    method: 'POST',
    headers: { authorization: `Bearer ${agent.token}` },
    body: JSON.stringify({ to: 'operator', subject: '<b>Done</b>', body: 'All green.' }),
  });
  await expect(rows).toHaveText([/^<b>Done<\/b>From the agent stand-in.*unread/, /^Use the staging.*From you.*unread/]);
  await agenda.getByText('<b>Done</b>').click();
  await expect(rows.first()).not.toContainText('unread');
});

test('a headless agent that runs tools unasked starts only once that is accepted', async ({ desktop }) => {
  // Any program will do, since none runs before the first prompt.
  writeFileSync(desktop.settingsFile, '{"agents": {"kimi": {"command": ["sh"]}}, "keys": {"palette": "F2"}}');
  await expect(desktop.page.getByRole('button', { name: 'Commands' })).toContainText('F2');
  await desktop.press('start');
  const form = desktop.palette;
  await form.getByRole('radio', { name: 'Kimi Code', exact: true }).check();
  await form.getByRole('checkbox', { name: /^Headless/ }).check();
  await form.getByRole('button', { name: 'Start' }).click();
  const consent = form.getByRole('checkbox', { name: /without asking/ });
  await expect(consent).toBeFocused();
  await consent.check();
  await form.getByRole('button', { name: 'Start' }).click();
  await expect(desktop.page.locator('.pane-details')).toContainText('Headless');
});

test('a prompt that the agent never confirmed goes again only when the user says', async ({ desktop }) => {
  const { pane, agent } = await openStandIn(desktop);
  agent.onEnter = async () => agent.draw({ composer: '' });
  await desktop.runCommand('Show the queue');
  await desktop.call('POST', '/requests', { kind: 'submit_prompt', payload: { prompt: 'Update the changelog' } });
  const entry = pane.root.getByRole('listitem');
  await expect(entry).toContainText('Uncertain', { timeout: 60_000 });

  agent.onEnter = () => agent.takePrompt();
  await entry.getByRole('button', { name: 'Send again' }).click();
  await expect(entry).toContainText('Running');
  expect(agent.taken).toEqual(['Update the changelog']);
});

test('a prompt that failed stays in the queue with its reason, and a copy of it can be edited', async ({ desktop }) => {
  const { pane, agent } = await openStandIn(desktop);
  const agenda = pane.root.getByRole('complementary', { name: 'Agenda for stand-in' });
  await desktop.runCommand('Show the queue');
  await agenda.getByRole('textbox', { name: 'Queue a prompt' }).fill('Deploy it');
  await desktop.page.keyboard.press('Enter');
  await expect(agenda.getByRole('listitem')).toContainText('Running');
  await agent.hook('PromptDropped', { reason: 'UserPromptSubmit operation blocked by hook: Not on a Friday' });
  agent.draw({ working: false });
  await expect(agenda.getByRole('listitem')).toHaveText(/^Deploy it.*Not on a Friday.*Failed.*Send again$/);

  await agenda.getByRole('button', { name: 'Edit a copy' }).click();
  await agenda.getByRole('textbox', { name: 'Edit the prompt' }).fill('Deploy it on Monday');
  await desktop.page.keyboard.press('Enter');
  await expect(agenda.getByRole('listitem')).toHaveText([/^Deploy it on MondayRunning/]);
});

test("the agenda leaves an exited pane's buttons in reach", async ({ desktop }) => {
  const pane = await desktop.startPractice('scout');
  await desktop.press('queue');
  await desktop.prompt('scout', '/exit');
  await pane.root.getByRole('button', { name: 'Restart' }).click();
  await expect(pane.status).toHaveText('Ready');
});
