import type { PracticeHook } from '../main/providers/practice/hooks.ts';

/** Well beyond the longest that Interlock holds a pre-tool hook. */
const HOOK_TIMEOUT_MS = 30_000;
/** A post that is cut off, as when one core gives way to another, is made again. */
const TRIES = 10;

/** Posts hooks one at a time. As in real agents, a hook that fails does not stop the work. */
export function hookPoster(session: string, env: NodeJS.ProcessEnv): (hook: PracticeHook) => Promise<void> {
  const { PRACTICE_HOOK_URL: url, INTERLOCK_TOKEN: token } = env;
  const post = async (hook: PracticeHook): Promise<void> => {
    const request = {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ session, ...hook }),
      signal: AbortSignal.timeout(HOOK_TIMEOUT_MS),
    };
    for (let tries = 0; url && tries < TRIES && !request.signal.aborted; tries++) {
      const reply = await fetch(url, request).catch(() => null);
      if (reply) return void (await reply.arrayBuffer());
    }
  };
  let latest = Promise.resolve();
  return (hook) => {
    latest = latest.then(() => post(hook)).catch(() => undefined);
    return latest;
  };
}
