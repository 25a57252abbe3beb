/**
 * The plugin's module, which Claude Code calls a mod. It posts the two things that no hook tells and that the screen may
 * not show: a call is past its permission check, and a hook has refused a prompt. It changes nothing that passes through.
 */

/** A call that ends sooner is not reported, since its result is proof enough and each report starts a process. */
const LONG_CALL_MS = 100;

export function modSource(hookCommand: string): string {
  return `const POST = ['/bin/sh', '-c', ${JSON.stringify(hookCommand)}];

export function register(on) {
  on('tool.run', ($, call, next) => {
    const stdin = JSON.stringify({ hook_event_name: 'ToolRun', tool_use_id: call.tool_use_id });
    const timer = $.clock.after(${LONG_CALL_MS}, () => $.process.run(POST, { stdin }).catch(() => {}));
    return next(call).finally(() => timer.cancel());
  });

  on('prompt.submit', async ($, prompt, next) => {
    const result = await next(prompt);
    // A prompt that was to join a running turn ends no turn.
    if (result.drop === undefined || prompt.turnId) return result;
    const stdin = JSON.stringify({ hook_event_name: 'PromptDropped', reason: result.drop });
    await $.process.run(POST, { stdin }).catch(() => {});
    return result;
  });
}
`;
}
