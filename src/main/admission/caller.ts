/** Who asks for something. The operator is the person at the window, or a script with the operator's token. */
export type Caller =
  | { readonly role: 'operator'; readonly name: 'window' | 'gateway' }
  | { readonly role: 'pane'; readonly name: string; readonly paneId: string };

export const WINDOW: Caller = { role: 'operator', name: 'window' };
export const GATEWAY: Caller = { role: 'operator', name: 'gateway' };
