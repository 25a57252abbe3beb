/** `interlock mcp`, as bin/interlock starts it: without the rest of the command line, which takes time to load. */
import { serveMcp } from './front.ts';

// An agent that exits may close the pipe before a reply is written.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

await serveMcp();
