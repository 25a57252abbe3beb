/** Loaded ahead of the practice agent. Writes each hook that the agent makes to the file $WITNESS, once, as a line. */
import { appendFileSync } from 'node:fs';

const post = globalThis.fetch;
const seen = new WeakSet();

globalThis.fetch = (url, request) => {
  if (!seen.has(request)) appendFileSync(process.env.WITNESS, `${request.body}\n`);
  seen.add(request);
  return post(url, request);
};
