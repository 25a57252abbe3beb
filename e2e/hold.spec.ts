import { expect, test } from './fixture.ts';

test('one key holds an agent or all of them, the pane shows the call, and another key lets it go', async ({
  desktop,
}) => {
  const [scout, other] = [await desktop.startPractice('scout'), await desktop.startPractice('other')];
  const barOf = (pane: typeof scout) => pane.root.getByRole('region', { name: 'Hold' });
  await scout.root.click();
  await desktop.press('hold');
  await expect(barOf(scout)).toContainText('It stops at its next tool call.');
  await expect(barOf(other)).toBeHidden();

  await desktop.prompt('scout', 'run: make clean');
  await expect(barOf(scout)).toContainText('Waiting: Run make clean');
  await expect(scout.status).toHaveText('On hold');
  await expect(scout.keyboard).toBeFocused();
  await desktop.press('release');
  await expect(scout.card).toContainText('make clean');
  await expect(barOf(scout)).toBeHidden();

  await desktop.press('hold_all');
  await expect(other.status).toHaveText('On hold');
  await barOf(other).getByRole('button', { name: 'Release' }).click();
  await expect(other.status).toHaveText('Ready');
  await expect(barOf(scout)).toHaveCount(1);
  await desktop.press('release_all');
  await expect(barOf(scout)).toHaveCount(0);
});
