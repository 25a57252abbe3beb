/** What is unusual about a request, in the same words for every agent. Nothing is guessed from a command. */

export const LEAVES_SANDBOX = 'This runs outside the sandbox.';

export const REPLACES_UNSEEN = 'This may replace a file whose present content cannot be shown.';

export function reachesNetwork(host?: string): string {
  return host ? `This reaches the network: ${host}` : 'This reaches the network.';
}

export function outsideFolder(path: string): string {
  return `This is outside the agent’s folder: ${path}`;
}
