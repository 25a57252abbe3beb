import { createRoot } from 'react-dom/client';
import { followAgents } from './app/agents.ts';
import { App } from './app/app.tsx';
import { loadTerminalFont } from './terminal/appearance.ts';
import './styles/index.css';

await Promise.all([followAgents(), loadTerminalFont()]);
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
