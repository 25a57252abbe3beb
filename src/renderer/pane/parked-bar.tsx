import { CirclePause } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ParkReason } from '../../shared/state.ts';
import { STOPPED_BECAUSE, TRY_ZOOMING } from '../../shared/wording.ts';

const OUT_OF_VIEW: readonly ParkReason[] = ['no_composer', 'paste_not_seen'];

interface ParkedBarProps {
  reason: ParkReason;
  armed: boolean;
  /** A decision is pending, so no automatic key may be pressed. */
  blocked: boolean;
  onResume(): void;
  onDiscard(): void;
}

export function ParkedBar({ reason, armed, blocked, onResume, onDiscard }: ParkedBarProps): ReactNode {
  return (
    <section className="card parked" aria-label="Parked prompt">
      <CirclePause />
      <p>
        <strong>Pasted, not sent</strong>
        <span className="note">
          Stopped because {STOPPED_BECAUSE[reason]}.{blocked && ' Answer it first.'}
          {!blocked && OUT_OF_VIEW.includes(reason) && ` ${TRY_ZOOMING}`}
        </span>
      </p>
      <div className="buttons">
        <button
          type="button"
          className={blocked ? 'button' : 'button attention'}
          disabled={blocked}
          aria-disabled={!armed}
          onClick={onResume}
        >
          Resume
        </button>
        <button type="button" className="button" disabled={blocked} aria-disabled={!armed} onClick={onDiscard}>
          Discard
        </button>
      </div>
    </section>
  );
}
