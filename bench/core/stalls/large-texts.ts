/** The cases in which one request or reply is very large. */
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { type Gateway, until } from '../../../test/support/gateway.ts';
import { makeRepository, write } from '../../../test/support/repository.ts';
import { startStandIn } from '../../../test/support/stand-in.ts';
import { sample } from '../../measure.ts';
import { type Case, codeOf, MIB } from './meter.ts';

function bodyFile({ home }: Gateway, body: object): string {
  const file = join(home, 'body.json');
  writeFileSync(file, JSON.stringify(body));
  return file;
}

export const LARGE_TEXTS: Record<string, Case> = {
  async hooks({ gateway, curl, sized, watch }) {
    const { token } = await startStandIn(gateway);
    const hook = { session_id: 'session', hook_event_name: 'PostToolUse', tool_name: 'Write', tool_use_id: 'call' };
    const post = (count: number, fields: object): (() => Promise<unknown>) => {
      const file = bodyFile(gateway, { ...hook, ...fields });
      // Starting curl takes this thread some milliseconds, which must not add up to a stall of the benchmark's own.
      const start = async (): Promise<{ replied: Promise<unknown> }> => {
        await pause(5);
        return { replied: curl('POST', '/v1/hooks/claude', { file, token }) };
      };
      return async () => Promise.all((await sample(count, start)).map(({ replied }) => replied));
    };
    const content = codeOf(sized(59 * MIB));
    await watch(`sixteen hooks of ${sized(63)} MiB at once`, post(16, { tool_input: { content } }));
    const lines = content.split('\n');
    await watch(`a hook with a list of ${lines.length} lines`, post(1, { tool_response: { lines } }));
  },

  async permission({ gateway, curl, sized, watch }) {
    const agent = await startStandIn(gateway);
    const [old_string, new_string] = [codeOf(sized(5e6), 'before'), codeOf(sized(5e6), 'after')];
    const tool_input = { file_path: join(gateway.cwd, 'data.ts'), old_string, new_string };
    const hook = { session_id: 'session', hook_event_name: 'PermissionRequest', tool_name: 'Edit', tool_input };
    const file = bodyFile(gateway, hook);
    await watch(`a permission for an edit of ${sized(10)} MB, listed and answered`, async () => {
      const replied = curl('POST', '/v1/hooks/claude', { file, token: agent.token });
      const decision = await until(() => gateway.core.agents.get(agent.id).decisions()[0]);
      await curl('GET', '/v1/decisions');
      await agent.until(async () => (await agent.answer(decision, 'allow')).status === 200);
      await replied;
    });
  },

  async diff({ gateway, curl, sized, watch }) {
    makeRepository(gateway.cwd);
    // One letter beyond Latin-1 doubles the size of a whole string.
    await sample(sized(50), async (file) => write(gateway.cwd, { [`${file}.ts`]: `// →\n${codeOf(1e6, `f${file}`)}` }));
    const { id } = await gateway.launch({ command: ['cat'] });
    await watch(`a diff of ${sized(50)} MB`, () => curl('GET', `/v1/reviews/${id}/diff`));
  },

  async attachment({ gateway, curl, sized, watch }) {
    const file = bodyFile(gateway, { name: 'film.bin', data: randomBytes(sized(20) * MIB).toString('base64') });
    await watch(`an attachment of ${sized(20)} MiB`, () => curl('POST', '/v1/attachments', { file }));
  },
};
