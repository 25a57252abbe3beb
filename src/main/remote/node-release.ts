/** Node itself, for a host that has none new enough: the official build of the version that this Interlock runs on. */
import { createHash } from 'node:crypto';
import { Refusal } from '../../shared/refusal.ts';

const RELEASES = 'https://nodejs.org/dist';

/** `name` is that of the folder in the archive. Throws a refusal that says what to run on the host instead. */
export async function fetchNode(
  host: string,
  platform: string,
  { NODEJS_ORG_MIRROR: mirror }: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<{ name: string; archive: Buffer }> {
  const name = `node-${process.version}-${platform}`;
  const folder = `${(mirror || RELEASES).replace(/\/$/, '')}/${process.version}`;
  const get = async (file: string): Promise<Buffer> => {
    const response = await fetch(`${folder}/${file}`, { signal });
    if (!response.ok) throw new Error(`${file} gave status ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  };
  try {
    const [sums, archive] = await Promise.all([get('SHASUMS256.txt'), get(`${name}.tar.gz`)]);
    const line = `${createHash('sha256').update(archive).digest('hex')}  ${name}.tar.gz`;
    if (!sums.toString().split('\n').includes(line)) throw new Error('it does not match its checksum');
    return { name, archive };
  } catch (error) {
    signal.throwIfAborted();
    const { message, cause } = error as Error & { cause?: Error };
    const command = `mkdir -p ~/.local/share/interlock-server/node && curl -fsSL ${folder}/${name}.tar.gz | tar -xz -C ~/.local/share/interlock-server/node --strip-components=1`;
    const why = `Node could not be downloaded for ${host}: ${cause?.message || message}.`;
    throw new Refusal('unavailable', `${why} Run this there, and then install again:\n\n${command}`);
  }
}
