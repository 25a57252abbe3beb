import type { ComponentProps, ReactNode } from 'react';

/** Hangs from the editor, above everything else, so that no dialog or panel around the editor clips it. */
export function Popup(props: ComponentProps<'div'>): ReactNode {
  return <div className="editor-popup" popover="manual" ref={show} {...props} />;
}

function show(popup: HTMLDivElement | null): void {
  popup?.showPopover();
  popup?.querySelector('input')?.focus();
}
