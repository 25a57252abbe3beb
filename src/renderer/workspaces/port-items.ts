/** The panes' listening ports, for the palette to open. */
import { Globe } from 'lucide-react';
import { useAgents } from '../app/agents.ts';
import type { Item } from '../palette/search.ts';
import { openPort } from '../terminal/links.ts';

export function usePortItems(): Item[] {
  return useAgents(({ agents }) => agents).flatMap(({ id, title, glance }) =>
    glance.urls.map((url) => ({
      id: `${id} ${url}`,
      group: 'Panes',
      title: `Open ${URL.parse(url)?.host} in the browser`,
      detail: title,
      icon: Globe,
      run: () => openPort(url, id),
    })),
  );
}
