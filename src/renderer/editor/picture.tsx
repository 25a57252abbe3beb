import { ImageOff, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { request } from '../app/bridge.ts';

/** A picture that goes with the prompt. One from an old prompt may have been cleared away. */
export function Picture({ path, onRemove }: { path: string; onRemove?: () => void }): ReactNode {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const [data, setData] = useState<string | null>();
  useEffect(() => {
    request('attachments.get', { path }).then(
      (kept) => setData(kept.data),
      () => setData(null),
    );
  }, [path]);

  return (
    <li>
      {/* The browser tells a picture's format from its bytes, whatever this type says. */}
      {data && <img alt="" src={`data:image/png;base64,${data}`} />}
      {data === null && <ImageOff />}
      <span>{data === null ? `${name} is no longer kept` : name}</span>
      <button
        type="button"
        className="icon-button"
        aria-label={`Remove ${name}`}
        disabled={!onRemove}
        onClick={onRemove}
      >
        <X />
      </button>
    </li>
  );
}
