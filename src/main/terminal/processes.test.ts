import { expect, test, vi } from 'vitest';
import { ForegroundCache } from './processes.ts';

test('a cheap look asks again only once the name has changed, and an exact look always does', () => {
  const source = { group: vi.fn(() => 1), name: vi.fn(() => 'zsh') };
  const foreground = new ForegroundCache(source);
  expect([foreground.group('cheap'), foreground.group('cheap')]).toEqual([1, 1]);
  expect(source.group).toHaveBeenCalledOnce();

  source.group.mockReturnValue(2);
  expect([foreground.group('exact'), foreground.group('cheap')]).toEqual([2, 2]);

  source.group.mockReturnValue(3);
  source.name.mockReturnValue('claude');
  expect(foreground.group('cheap')).toBe(3);
});
