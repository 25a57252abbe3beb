/** Reads a saved screen as a live one would be read, and says which rule decided. */
import type { SavedScreen } from '../../shared/agents.ts';
import type { DeclaredView } from '../../shared/declared.ts';
import type { Frame } from '../terminal/frame.ts';
import { Screen } from '../terminal/screen.ts';
import type { Provider } from './provider.ts';
import type { Reading } from './reading.ts';

export interface Explanation {
  readonly activity: Reading['activity'];
  readonly pending_input: Reading['pendingInput'];
  readonly draft: boolean;
  readonly rule: string;
  readonly declared?: DeclaredView;
}

export function explain(saved: SavedScreen, provider: Provider): Explanation {
  const screen = Screen.restore(saved);
  try {
    const { activity, pendingInput, composer, rule } = provider.read(screen.frame());
    const declared = declaredView(provider, screen.frame());
    return {
      activity,
      pending_input: pendingInput,
      draft: Boolean(composer?.text),
      rule,
      ...(declared && { declared }),
    };
  } finally {
    screen.dispose();
  }
}

/** Null for an agent that is built in. */
export function declaredView(provider: Provider, frame: Frame): DeclaredView | null {
  if (!provider.declared) return null;
  const { path: file, mistakes, matches } = provider.declared;
  return { file, mistakes: [...mistakes], matches: matches(frame), draft: provider.read(frame).composer?.text ?? null };
}
