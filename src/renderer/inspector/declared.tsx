/** For an agent that the user declares: what each pattern of its file finds on the screen now. */
import { type ReactNode, useEffect, useState } from 'react';
import type { DeclaredView } from '../../shared/declared.ts';
import { request } from '../app/bridge.ts';
import { shortFolder } from '../workspaces/places.ts';

/** A row can change, and a file be saved, with no change in the agent's state. */
const LOOK_EVERY_MS = 500;

export function Declared({ agent }: { agent: string }): ReactNode {
  const [declared, setDeclared] = useState<DeclaredView | null>(null);
  useEffect(() => {
    const look = (): void =>
      void request('agents.patterns', { agent }).then(
        (found) => setDeclared(found.declared),
        () => {},
      );
    const timer = setInterval(look, LOOK_EVERY_MS);
    look();
    return () => clearInterval(timer);
  }, [agent]);
  if (!declared) return null;

  const { file, mistakes, matches, draft } = declared;
  return (
    <section className="declared" aria-label="Its file">
      <h3>Its file</h3>
      <p className="note">{shortFolder(file)} applies as soon as you save it.</p>
      {mistakes.map(({ line, message }) => (
        <p key={`${line} ${message}`} className="mismatch" role="alert">
          Line {line}: {message}
        </p>
      ))}
      <dl className="rows">
        {matches.map(({ pattern, row }) => (
          <div key={pattern}>
            <dt>{pattern}</dt>
            <dd>{row === null ? 'No match' : <code>{row.replace(/ {4,}/g, '   ')}</code>}</dd>
          </div>
        ))}
        <div>
          <dt>Typed text</dt>
          <dd>{draft ? <code>{draft}</code> : draft === null ? 'No input box in view' : 'None'}</dd>
        </div>
      </dl>
    </section>
  );
}
