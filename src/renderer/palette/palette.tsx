import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { CommandList } from './command-list.tsx';
import { closePalette, type Page, usePage } from './pages.ts';
import { PromptForm } from './prompt-form.tsx';
import { StartForm } from './start-form.tsx';

export function Palette(): ReactNode {
  const page = usePage();
  return page && <Modal key={page.name} page={page} />;
}

function Modal({ page }: { page: Page }): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('[data-autofocus], input:checked')?.focus();
    // Closing hands the keyboard back to where it was.
    return () => dialog?.close();
  }, []);

  return (
    <dialog ref={ref} className="palette" aria-label="Command palette" closedby="any" onCancel={closePalette}>
      {page.name === 'commands' && <CommandList />}
      {page.name === 'start' && <StartForm profile={page.profile} />}
      {page.name === 'prompt' && <PromptForm agent={page.agent} />}
    </dialog>
  );
}
