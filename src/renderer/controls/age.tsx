import type { ReactNode } from 'react';
import { ageOf } from '../../shared/glance.ts';
import { useNow } from './now.ts';

const MINUTE_MS = 60_000;

/** How long ago `since` was. It is drawn again with each further minute. */
export function Age({ since }: { since: string }): ReactNode {
  const start = Date.parse(since);
  const minutes = Math.floor((Date.now() - start) / MINUTE_MS);
  // The next minute may begin during this very render, and then the one after it is awaited.
  const now = useNow([1, 2].map((more) => new Date(start + (minutes + more) * MINUTE_MS).toISOString()));
  return (
    <time dateTime={since} title={`Since ${new Date(since).toLocaleString()}`}>
      {ageOf(since, now)}
    </time>
  );
}
