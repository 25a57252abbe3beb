import { useEffect, useState } from 'react';

/** Outlasts a double click, and a click or a key that was already on its way to something else. */
const ARMING_MS = 600;

/** False from the very render in which `content` changes, until it has stood still for a moment. */
export function useArmed(content: string): boolean {
  const [seen, setSeen] = useState<string>();
  useEffect(() => {
    setSeen(undefined);
    const timer = setTimeout(() => setSeen(content), ARMING_MS);
    return () => clearTimeout(timer);
  }, [content]);
  return seen === content;
}
