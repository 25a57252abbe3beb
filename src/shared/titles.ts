/** What people see a pane called. Scripts address its `name`, which only the user changes. */
import { type Glance, startOf } from './glance.ts';

const LONGEST_TOPIC = 40;

interface Titled {
  readonly name: string;
  readonly profile: string;
  readonly label: string;
  readonly is_agent: boolean;
  readonly glance: Pick<Glance, 'subject' | 'doing'>;
}

/** A pane that nobody has named is called after the profile that it was opened with, as in `shell-2`. */
export function isNamed({ name, profile }: Titled): boolean {
  return ![profile, 'shell'].includes(stemOf(name));
}

/** Its name, except that an agent in an unnamed shell pane goes by its product name. */
export function shortTitleOf(pane: Omit<Titled, 'glance'>): string {
  return pane.is_agent && stemOf(pane.name) === 'shell' ? pane.label : pane.name;
}

/** What tells an unnamed pane from others of its kind: an agent's subject, or a shell's command. */
export function topicOf(pane: Titled): string | null {
  return isNamed(pane) ? null : startOf(pane.is_agent ? pane.glance.subject : pane.glance.doing, LONGEST_TOPIC);
}

/** The topic comes last, so that no prompt or command can make one pane pass for another. */
export function titleOf(pane: Titled): string {
  const topic = topicOf(pane);
  return topic ? `${shortTitleOf(pane)} (${topic})` : shortTitleOf(pane);
}

/** A shell's running command has its variables filled in, and so may hold a secret that no screen shows. */
export function withoutShellCommand<View extends Titled & { readonly title: string }>(view: View): View {
  if (view.is_agent) return view;
  const shown = { ...view, glance: { ...view.glance, doing: null } };
  return { ...shown, title: titleOf(shown) };
}

function stemOf(name: string): string {
  return name.replace(/-\d+$/, '');
}
