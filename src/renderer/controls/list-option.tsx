/** The rows of a list that stands beside what is selected in it. The keyboard stays with what is selected. */
import type { ComponentProps, KeyboardEvent, ReactNode } from 'react';

interface ListOptionProps extends Omit<ComponentProps<'button'>, 'onSelect'> {
  selected: boolean;
  onSelect(): void;
}

export function ListOption({ selected, onSelect, ...button }: ListOptionProps): ReactNode {
  return (
    <button
      type="button"
      role="option"
      tabIndex={-1}
      aria-selected={selected}
      ref={selected ? keepInView : undefined}
      onMouseDown={(event) => event.preventDefault()}
      onClick={onSelect}
      {...button}
    />
  );
}

/** Up and Down move through the list. In a field with text or among a question's options, they need Alt. */
export function selectByArrow(
  event: KeyboardEvent,
  ids: string[],
  selected: string | undefined,
  select: (id: string | undefined) => void,
): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const areTaken = (event.target as Element).matches('input, textarea:not(.reply-box :placeholder-shown)');
  if (!step || (areTaken && !event.altKey)) return;
  event.preventDefault();
  const index = ids.indexOf(selected ?? '');
  select(ids[index < 0 ? 0 : (index + step + ids.length) % ids.length]);
}

function keepInView(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}
