/** Brings ssh's own questions to the window: a new host key, a passphrase, a code. ssh runs resources/ssh/askpass for each. */
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { SshQuestion } from '../../shared/hosts.ts';
import { newId } from '../../shared/ids.ts';

/** `withdrawn` is aborted once ssh no longer waits for the answer. */
export type Ask = (question: SshQuestion, withdrawn: AbortSignal) => Promise<string>;

/** ssh does not mark these as it marks its other questions that take a yes or a no. A server's own begin with `(`. */
const ABOUT_HOST_KEY = /^(?!\().*\(yes\/no.*[?:] *$/s;

/** Listens on a socket in a private folder until the signal. Gives the variables that make ssh ask there. */
export function askThrough(socket: string, appRoot: string, ask: Ask, until: AbortSignal): NodeJS.ProcessEnv {
  const { createServer } = process.getBuiltinModule('node:http');
  const server = createServer(async (request, response) => {
    const withdrawn = new AbortController();
    response.on('close', () => withdrawn.abort());
    const words = await text(request).catch(() => '');
    const question = { id: newId('ask'), text: words.trim(), kind: kindOf(request.url, words) };
    response.end(await ask(question, withdrawn.signal));
  });
  server.on('error', (error) => console.error(`interlock: ssh cannot ask its questions: ${error.message}`));
  server.listen(socket);
  until.addEventListener('abort', () => server.close().closeAllConnections());
  return {
    SSH_ASKPASS: join(appRoot, 'resources/ssh/askpass'),
    SSH_ASKPASS_REQUIRE: 'force',
    INTERLOCK_ASKPASS: socket,
  };
}

function kindOf(hint: string | undefined, words: string): SshQuestion['kind'] {
  if (hint === '/none') return 'notice';
  return hint === '/confirm' || ABOUT_HOST_KEY.test(words) ? 'yes_or_no' : 'secret';
}
