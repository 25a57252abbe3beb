/** What the window and the gateway are both doors onto. */

import type { Registry } from '../agents/registry.ts';
import type { SettingsFile } from '../settings/file.ts';
import type { EventLog } from '../store/event-log.ts';
import type { Store } from '../store/store.ts';
import type { Git } from './git.ts';
import type { Mail } from './mail/mail.ts';
import type { MailNotifier } from './mail/notifier.ts';
import type { Queues } from './queue/queues.ts';
import type { Receipts } from './receipts.ts';
import type { Recipes } from './recipes/recipes.ts';
import type { Reminders } from './reminders/reminders.ts';
import type { Tasks } from './tasks/tasks.ts';
import type { Worktrees } from './worktrees.ts';

export interface Services {
  readonly store: Store;
  readonly settings: SettingsFile;
  readonly events: EventLog;
  readonly agents: Registry;
  readonly git: Git;
  readonly worktrees: Worktrees;
  readonly queues: Queues;
  readonly receipts: Receipts;
  readonly recipes: Recipes;
  readonly tasks: Tasks;
  readonly reminders: Reminders;
  readonly mail: Mail;
  readonly notifier: MailNotifier;
}
