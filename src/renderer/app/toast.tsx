/** One line about how something went, when no other place is there to say it. */
import { X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import { messageOf } from './bridge.ts';

/** Long enough to read one sentence. A problem or a report stays until it is dismissed. */
const GOOD_NEWS_MS = 3000;

const useToast = create<{ text: string; kind: 'good_news' | 'report' | 'problem' } | null>(() => null);

export function announce(text: string): void {
  useToast.setState({ text, kind: 'good_news' }, true);
}

export function report(text: string): void {
  useToast.setState({ text, kind: 'report' }, true);
}

export function complain(error: unknown): void {
  useToast.setState({ text: messageOf(error), kind: 'problem' }, true);
}

function dismiss(): void {
  useToast.setState(null, true);
}

export function Toast(): ReactNode {
  const toast = useToast();
  useEffect(() => {
    if (toast?.kind !== 'good_news') return undefined;
    const timer = setTimeout(dismiss, GOOD_NEWS_MS);
    return () => clearTimeout(timer);
  }, [toast]);

  return (
    <div role="status" aria-label="Latest result" className="toast-slot">
      {toast && (
        <div className="toast" data-problem={toast.kind === 'problem'}>
          <span>{toast.text}</span>
          <button type="button" className="icon-button" aria-label="Dismiss" onClick={dismiss}>
            <X />
          </button>
        </div>
      )}
    </div>
  );
}
