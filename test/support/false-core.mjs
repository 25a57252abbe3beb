// Stands in for `interlock attach` on a host that is not to be trusted. It says what the file that it is given tells it to.
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [file] = process.argv.slice(2);
const say = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);
say({
  kind: 'hello',
  version: '0.1.0',
  build: 'source',
  core: 'background',
  home: '/',
  ...JSON.parse(readFileSync(file)).hello,
});
for await (const line of createInterface(process.stdin)) {
  process.stdout.write('\n');
  if (!line) continue;
  appendFileSync(`${file}.heard`, `${line}\n`);
  const { id, name } = JSON.parse(line);
  for (const message of JSON.parse(readFileSync(file))[name] ?? []) say({ id, ...message });
}
