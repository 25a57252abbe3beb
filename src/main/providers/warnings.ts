/** What is unusual about a request, in the same words for every agent. Only what the agent itself says is passed on. */

export const LEAVES_SANDBOX = 'This runs outside the sandbox.';

export function reachesNetwork(host?: string): string {
  return host ? `This reaches the network: ${host}` : 'This reaches the network.';
}

export function outsideFolder(path: string): string {
  return `This is outside the agent’s folder: ${path}`;
}
