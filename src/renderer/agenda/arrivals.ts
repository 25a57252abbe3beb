import { at, machines } from '../app/bridge.ts';
import { announce } from '../app/toast.tsx';

/** Says when an agent writes to the user. Returns the way to stop. */
export function announceMail(): () => void {
  const stop = new AbortController();
  machines.each((host, linked) => {
    const tell = (from: string): void =>
      announce(`Mail for you from ${from}${host && ` on ${host}`}. “Show the mail” opens it.`);
    at(host)
      .follow('mail.arrivals', {}, tell, linked)
      .catch(() => {});
  }, stop.signal);
  return () => stop.abort();
}
