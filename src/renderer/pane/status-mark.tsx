import {
  Circle,
  CircleDashed,
  CircleHelp,
  CirclePause,
  CircleSlash,
  CircleX,
  Ellipsis,
  Hand,
  Hourglass,
  LoaderCircle,
  MessageSquareDot,
  OctagonPause,
  Pencil,
  Square,
  SquareTerminal,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { queueIsHeld } from '../../shared/attention.ts';
import { failedWith } from '../../shared/exits.ts';
import { type Look, Mark } from '../controls/mark.tsx';
import { HostMark } from '../hosts/marks.tsx';
import { useOutage } from '../hosts/store.ts';
import { type Status, statusOf } from './status.ts';

const LOOKS: Record<Status, Look> = {
  exited: { word: 'Exited', Shape: Square },
  needs_you: { word: 'Needs you', Shape: Hand, tone: 'attention' },
  parked: { word: 'Parked', Shape: CirclePause, tone: 'attention' },
  shell: { word: 'Shell', Shape: SquareTerminal },
  on_hold: { word: 'On hold', Shape: OctagonPause },
  holding: { word: 'Holds at next call', Shape: OctagonPause, tone: 'working' },
  limited: { word: 'Usage limit', Shape: Hourglass },
  working: { word: 'Working', Shape: LoaderCircle, tone: 'working' },
  waiting: { word: 'Waiting', Shape: Ellipsis },
  queue_paused: { word: 'Queue paused', Shape: CirclePause, tone: 'attention' },
  new_reply: { word: 'New reply', Shape: MessageSquareDot, tone: 'news' },
  unknown: { word: 'Unknown', Shape: CircleHelp },
  draft: { word: 'Draft', Shape: Pencil },
  settling: { word: 'Getting ready', Shape: CircleDashed },
  failed: { word: 'Turn failed', Shape: CircleX, tone: 'bad' },
  cut_short: { word: 'Cut short', Shape: CircleSlash, tone: 'bad' },
  ready: { word: 'Ready', Shape: Circle, tone: 'ready' },
};

export function StatusMark({ agent }: { agent: AgentView }): ReactNode {
  const outage = useOutage(agent.id);
  if (outage) return <HostMark host={outage} />;
  const status = statusOf(agent);
  const look: Look =
    status === 'limited' && queueIsHeld(agent) ? { ...LOOKS.limited, tone: 'attention' } : LOOKS[status];
  return <Mark {...look} word={failedWith(agent.exit_code) ? `${look.word} with ${agent.exit_code}` : look.word} />;
}
