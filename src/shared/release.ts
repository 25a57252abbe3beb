/** Which Interlock this is. Two builds can have one version, and yet different tables of operations. */
import manifest from '../../package.json' with { type: 'json' };

/** A digest of the source, which the bundler fills in. */
declare const BUILD: string | undefined;

export interface Release {
  readonly version: string;
  readonly build: string;
}

export const RELEASE: Release = { version: manifest.version, build: typeof BUILD === 'string' ? BUILD : 'source' };

/** The oldest Node that runs the core. It is the one in the first Electron that Interlock was released on. */
export const OLDEST_NODE = '24.14.0';

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}
