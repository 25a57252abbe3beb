/** Reads a saved screen as a live one would be read, and says which rule decided. */
import type { SavedScreen } from '../../shared/agents.ts';
import { Screen } from '../terminal/screen.ts';
import type { Reading } from './reading.ts';
import { providerById } from './registry.ts';

export interface Explanation {
  readonly activity: Reading['activity'];
  readonly pending_input: Reading['pendingInput'];
  readonly draft: boolean;
  readonly rule: string;
}

export function explain(saved: SavedScreen): Explanation {
  const provider = providerById(saved.provider);
  const screen = Screen.restore(saved);
  try {
    const { activity, pendingInput, composer, rule } = provider.read(screen.frame());
    return { activity, pending_input: pendingInput, draft: Boolean(composer?.text), rule };
  } finally {
    screen.dispose();
  }
}
