/** How soon a review lists thousands of changed files, beside git alone, and what recording a turn's start costs. */
import { gitIn } from '../../src/main/git/git.ts';
import { scratchFolder, takeSnapshot } from '../../src/main/git/snapshot.ts';
import { startGateway } from '../../test/support/gateway.ts';
import { git, makeRepository, write } from '../../test/support/repository.ts';
import { type Measure, median, sample } from '../measure.ts';

export const measure: Measure = async ({ quick }) => {
  const { cwd, launch, operate, stop } = await startGateway();
  const count = quick ? 200 : 5000;
  const changeAll = (round: number): void => {
    const text = (file: number): string => `// ${round}\n${`export const FILE = ${file};\n`.repeat(40)}`;
    write(
      cwd,
      Object.fromEntries(Array.from({ length: count }, (_, file) => [`src/${file % 50}/${file}.ts`, text(file)])),
    );
  };
  makeRepository(cwd);
  const { id } = await launch({ command: ['cat'] });
  changeAll(-1);
  git(cwd, 'add', '.');
  git(cwd, 'commit', '--quiet', '-m', 'Generate');
  const rounds = await sample(5, async (round) => {
    changeAll(round);
    const ours = await timeOf(() => operate('reviews.get', { id }));
    const plain = await timeOf(() => [git(cwd, 'add', '--all'), git(cwd, 'diff', '--cached', '--numstat')]);
    return { ours, plain };
  });
  await using scratch = scratchFolder();
  const starts = await sample(5, () => timeOf(() => takeSnapshot(gitIn(process.env), cwd, { scratch: scratch.path })));
  const statuses = await sample(5, () => timeOf(() => git(cwd, 'status', '--short')));
  await stop();
  return [
    {
      what: `A review's list of ${count} changed files`,
      unit: 'ms',
      ours: median(rounds.map(({ ours }) => ours)),
      baseline: { name: '`git add` and `git diff --numstat`', value: median(rounds.map(({ plain }) => plain)) },
    },
    {
      what: `Recording a turn's start, in ${count} files that are all staged`,
      unit: 'ms',
      ours: median(starts),
      baseline: { name: '`git status`', value: median(statuses) },
    },
  ];
};

async function timeOf(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
