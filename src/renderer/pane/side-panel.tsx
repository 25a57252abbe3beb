import { X } from 'lucide-react';
import type { ReactNode, Ref } from 'react';

interface SidePanelProps {
  name: 'Inspector' | 'Agenda';
  /** The name of the pane that it is about. */
  of: string;
  heading: ReactNode;
  children: ReactNode;
  ref: Ref<HTMLElement>;
  onClose(): void;
}

/** It lies over the terminal, since a resize makes an agent repaint. */
export function SidePanel({ name, of, heading, children, ref, onClose }: SidePanelProps): ReactNode {
  const kind = name.toLowerCase();
  return (
    <aside
      className={`side-panel ${kind}`}
      aria-label={`${name} for ${of}`}
      ref={ref}
      tabIndex={-1}
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
    >
      <header>
        {heading}
        <span className="spacer" />
        <button type="button" className="icon-button" aria-label={`Close the ${kind}`} onClick={onClose}>
          <X />
        </button>
      </header>
      {children}
    </aside>
  );
}
