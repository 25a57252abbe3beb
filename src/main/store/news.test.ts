import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { News, Topic } from './news.ts';

test('news waits for the end of the step, keeps its order across topics, and comes before any action', async () => {
  const news = new News();
  const [first, second] = [new Topic<string>(news), new Topic<string>(news)];
  const heard = [];
  const act = (name) => () => {
    heard.push(name);
    second.publish(`news of ${name}`);
  };
  first.on((item) => {
    heard.push(item);
    second.publish(`answer to ${item}`);
  });
  first.on((item) => heard.push(`${item} again`));
  second.on((item) => heard.push(item));

  const twice = act('one action');
  news.afterwards(twice);
  first.publish('a');
  news.afterwards(act('another'));
  news.afterwards(twice);
  second.publish('b');
  expect(heard).toEqual([]);

  await setImmediate();
  expect(heard).toEqual([
    'a',
    'a again',
    'b',
    'answer to a',
    'one action',
    'news of one action',
    'another',
    'news of another',
  ]);
});

test('a listener that throws keeps the news from nobody, and one that has left hears no more', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  const topic = new Topic<number>(new News());
  const [heard, leaving] = [[], new AbortController()];
  topic.on(() => {
    throw new Error('a fault');
  });
  topic.on((item) => {
    heard.push(`once ${item}`);
    leaving.abort();
  }, leaving.signal);
  topic.on((item) => heard.push(item));
  topic.publish(1);
  topic.publish(2);

  await setImmediate();
  expect(heard).toEqual(['once 1', 1, 2]);
  expect(logged).toHaveBeenCalledTimes(2);
});
