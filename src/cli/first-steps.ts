import { quoteForSh } from '../shared/shell-words.ts';

/** Commands to paste into a shell. They read the token from its file, so that it stays out of logs. */
export function firstSteps(url: string, gatewayFile: string): string {
  return `
To send a first prompt to the scripted practice agent, paste this into another terminal:

  token=$(node -p 'JSON.parse(fs.readFileSync(0)).token' < ${quoteForSh(gatewayFile)})
  api() { curl -sS -w '\\n' -H "Authorization: Bearer $token" -H 'Content-Type: application/json' "${url}/v1$@"; }
  api /agents -d '{"name": "demo", "profile": "practice"}'
  for try in $(seq 20); do api /agents/demo/state | grep -q '"submit_ready":true' && break; sleep 1; done
  api /agents/demo/control/prompt -d '{"prompt": "Run the tests"}'
  sleep 2; api /decisions

The last line shows the agent's permission request. Ctrl+C here stops Interlock.`;
}
