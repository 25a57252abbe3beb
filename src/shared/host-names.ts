/**
 * The names of other machines, and of what is on them. The window writes both as scp does: `box:/srv/app` is a folder on
 * the host `box`, `box:agt_3f9c2a71b0e4` a pane there, and `box:agents.list` an operation of its core.
 */

/** Stands for the machine that the window is on, wherever a host is asked for. */
export const HERE = '';

/** No name that fits can pass for an option of ssh's, or mean anything to a shell that a ProxyCommand hands it to. */
const HOST = /^(?:\w[\w.+@-]{0,127}@)?\w[\w.+-]{0,252}$/;

export const HOST_NAME_RULE =
  'Give a name from your SSH config, or user@address. A port or any other option goes in that config.';

export function isHostName(text: string): boolean {
  return HOST.test(text);
}

export function hostOf(name: string): string {
  const host = name.slice(0, Math.max(0, name.indexOf(':')));
  return isHostName(host) ? host : HERE;
}

export function onHost(host: string, name: string): string {
  return host === HERE ? name : `${host}:${name}`;
}

/** The name as its own machine knows it. */
export function withoutHost(name: string): string {
  return name.slice(onHost(hostOf(name), '').length);
}
