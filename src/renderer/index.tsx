import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { followAgents } from './app/agents.ts';
import { App } from './app/app.tsx';
import { listen } from './app/bridge.ts';
import { followSettings } from './app/settings.ts';
import { complain } from './app/toast.tsx';
import { followUnread } from './attention/unread.ts';
import { recall } from './palette/memory.ts';
import { followRuns } from './recipes/runs.ts';
import { followTasks } from './tasks/store.ts';
import { loadTerminalFont, recallTextZoom } from './terminal/appearance.ts';
import { followWorkspaces } from './workspaces/follow.ts';
import './styles/index.css';

// The first reply waits for the core to start, which leaves time for the font.
await Promise.all([
  followSettings(),
  loadTerminalFont(),
  followUnread(),
  followTasks(),
  followRuns(),
  recall(),
  followAgents().then(followWorkspaces),
]);
recallTextZoom();
listen('app.problem', ({ message }) => complain(message));
flushSync(() => createRoot(document.getElementById('root') as HTMLElement).render(<App />));
window.interlock.ready();
