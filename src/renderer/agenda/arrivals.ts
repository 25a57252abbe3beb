import { listen } from '../app/bridge.ts';
import { announce } from '../app/toast.tsx';

/** Says when an agent writes to the user. Returns the way to stop. */
export function announceMail(): () => void {
  return listen('mail.arrivals', {}, (from) => announce(`Mail for you from ${from}. “Show the mail” opens it.`));
}
