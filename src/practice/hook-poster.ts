import type { PracticeHook } from '../main/providers/practice/hooks.ts';

/** For a launch that names no time-out. */
const TIMEOUT_SECONDS = 30;
/** A post that is cut off, as when one core gives way to another, is made again. */
const TRIES = 10;

/** Says whether the hook refuses its call. `interrupted` ends the wait for the reply. */
export type PostHook = (hook: PracticeHook, interrupted?: AbortSignal) => Promise<boolean>;

/** Posts hooks one at a time. As in real agents, a hook that fails does not stop the work, but a refusal does. */
export function hookPoster(session: string, env: NodeJS.ProcessEnv): PostHook {
  const { PRACTICE_HOOK_URL: url, PRACTICE_HOOK_TIMEOUT_SECONDS: seconds, INTERLOCK_TOKEN: token } = env;
  const post: PostHook = async (hook, interrupted) => {
    const timeout = AbortSignal.timeout(Number(seconds ?? TIMEOUT_SECONDS) * 1000);
    const request = {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ session, ...hook }),
      signal: interrupted ? AbortSignal.any([timeout, interrupted]) : timeout,
    };
    for (let tries = 0; url && tries < TRIES && !request.signal.aborted; tries++) {
      const reply = await fetch(url, request).catch(() => null);
      if (reply) return (await reply.text()).includes('"refusal"');
    }
    // A call that got no reply in all that time may be on hold.
    return timeout.aborted;
  };
  let latest = Promise.resolve(false);
  return (hook, interrupted) => {
    latest = latest.then(() => post(hook, interrupted)).catch(() => false);
    return latest;
  };
}
