import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { followAgents } from './app/agents.ts';
import { App } from './app/app.tsx';
import { follow } from './app/bridge.ts';
import { runFromKeyOrMenu } from './app/keyboard.ts';
import { followProfiles } from './app/profiles.ts';
import { followSettings } from './app/settings.ts';
import { complain, report } from './app/toast.tsx';
import { followPresence } from './attention/presence.ts';
import { markSeen, seeOnReveal } from './attention/seeing.ts';
import { followUnread } from './attention/unread.ts';
import { followHistory } from './history/store.ts';
import { followHosts } from './hosts/store.ts';
import { reveal } from './layout/dock.ts';
import { recallReplies } from './overview/replies.ts';
import { recall } from './palette/memory.ts';
import { closePalette } from './palette/pages.ts';
import { followRuns } from './recipes/runs.ts';
import { followTasks } from './tasks/store.ts';
import { loadPromptSymbols, loadTerminalFont, recallTextZoom } from './terminal/appearance.ts';
import { followBranches, followWorkspaces, passKeyboardOn } from './workspaces/follow.ts';
import { followWorktrees } from './worktrees/store.ts';
import './styles/index.css';

/** The terminals are drawn by this long after the page is. */
const FIRST_SCREEN_MS = 150;

// The first reply waits for the core to start, which leaves time for the font.
await Promise.all([
  followSettings(),
  loadTerminalFont(),
  followUnread(),
  followTasks(),
  followRuns(),
  followWorktrees(),
  followHistory(),
  recall(),
  Promise.all([followHosts(), followAgents(passKeyboardOn)]).then(followWorkspaces),
]);
followProfiles();
await recallReplies();
followPresence();
seeOnReveal();
recallTextZoom();
flushSync(() => createRoot(document.getElementById('root') as HTMLElement).render(<App />));
// Decoding the large font and starting git would each hold up the first terminals.
setTimeout(() => {
  void loadPromptSymbols();
  followBranches();
}, FIRST_SCREEN_MS);
await follow('window.signals', {}, (signal) => {
  if (signal.kind === 'command') return runFromKeyOrMenu(signal.command);
  if (signal.kind === 'problem') return complain(signal.message);
  if (signal.kind === 'news') return report(signal.message);
  closePalette();
  reveal(signal.agent);
  markSeen(signal.agent);
});
