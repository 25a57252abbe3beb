import { ChevronsDownUp, ChevronsUpDown, Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Decision } from '../../shared/decisions.ts';
import { Literal, LiteralLines } from '../controls/literal.tsx';

interface DecisionCardProps {
  decision: Decision;
  /** How many more wait behind this one. */
  later: number;
  armed: boolean;
  /** Only the title shows, so that the terminal under the card can be read. */
  folded: boolean;
  onFold(folded: boolean): void;
  onAnswer(option: string): void;
}

export function DecisionCard({ decision, later, armed, folded, onFold, onAnswer }: DecisionCardProps): ReactNode {
  const { agent, title, detail, options } = decision;
  const lines = detail.split('\n');
  return (
    <section className="card decision" aria-label={`Request from ${agent}`}>
      <header>
        <Hand />
        <h2>
          <Literal text={title} />
        </h2>
        <button
          type="button"
          className="icon-button"
          aria-label={folded ? 'Show the request' : 'Fold the request'}
          aria-expanded={!folded}
          onClick={() => onFold(!folded)}
        >
          {folded ? <ChevronsUpDown /> : <ChevronsDownUp />}
        </button>
      </header>
      {detail && !folded && <DecisionDetail decision={decision} />}
      {!folded && (
        <footer>
          <span className="note">
            {[lines.length > 1 && `${lines.length} lines`, later > 0 && `${later} more waiting`]
              .filter(Boolean)
              .join(' · ')}
          </span>
          {options.map(({ id, label }) => (
            <button
              key={id}
              type="button"
              className={id === 'allow' ? 'button attention' : 'button'}
              aria-disabled={!armed}
              onClick={() => onAnswer(id)}
            >
              <Literal text={label} />
            </button>
          ))}
          {options.length === 0 && (
            <button type="button" className="button attention" onClick={() => onFold(true)}>
              Answer in the terminal
            </button>
          )}
        </footer>
      )}
    </section>
  );
}

/** The whole command, diff or question. */
export function DecisionDetail({ decision, tabIndex }: { decision: Decision; tabIndex?: number }): ReactNode {
  const { detail, format } = decision;
  return (
    <pre data-format={format} tabIndex={tabIndex}>
      <LiteralLines text={detail} isDiff={format === 'diff'} />
    </pre>
  );
}
