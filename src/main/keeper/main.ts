/**
 * The keeper: a small process that holds a copy of every pane's terminal, and of the gateway's socket, so that neither
 * closes when a core goes. It never reads or writes a terminal. While it has a core, it only takes that core's messages.
 * With none, it gives all that it holds to the next, and starts that one itself if nobody else does.
 *
 * A core starts it with the link between them as descriptor 3, and the socket that it is found at as descriptor 4.
 */
import { closeSync, rmSync, writeSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { closeOnExec, descriptorOf } from '../terminal/kernel.ts';
import { orElse } from '../terminal/or-else.ts';
import { ancestryOf } from '../terminal/processes.ts';
import { startDetached } from './background.ts';
import { CLI } from './commands.ts';
import { CORE_KEY, endProcessesOf, type Holding, hasExited } from './holding.ts';
import { closeAll, type Farewell, peerOf, receive, send } from './link.ts';
import { afterCrash, NO_SETBACKS, type Setbacks, waitBeforeStart } from './restarts.ts';
import { identityOf, PATIENCE_MS, SOCKET_NAME } from './socket.ts';

const [FIRST_LINK, LISTENER] = [3, 4];
/** How long a core that was announced gets to ask for the panes, before the keeper starts one. */
const SUCCESSOR_MS = 10_000;

const [dataDir = '', ownSocket, setbacksSoFar = ''] = process.argv.slice(2);
const holdings = new Map<string, Holding>();
let setbacks: Setbacks = JSON.parse(setbacksSoFar);
/** The last core that ran went without a farewell. */
let crashed = false;
/** Calls off the start of a core, or the wait for one that has been started. */
let stopWaiting = (): void => {};
let isEnding = false;

/** Takes a core's messages until that core has gone. Nothing else happens meanwhile. */
function serve(link: number): Farewell | null {
  let farewell: Farewell | null = null;
  let runningSince: number | null = null;
  for (let message = receive(link, Infinity); message; message = receive(link, Infinity)) {
    if (message.kind === 'running') runningSince = performance.now();
    if (message.kind === 'farewell') farewell = message.farewell;
    if (message.kind !== 'hold' && message.kind !== 'release') continue;
    closeAll(holdings.get(message.key)?.files ?? {});
    if (message.kind === 'hold') holdings.set(message.key, message);
    else holdings.delete(message.key);
  }
  crashed = farewell === null;
  setbacks = crashed ? afterCrash(setbacks, runningSince && performance.now() - runningSince) : NO_SETBACKS;
  return farewell;
}

function carryOn(farewell: Farewell | null): void {
  const socket = identityOf(join(dataDir, SOCKET_NAME));
  // Another keeper has taken this one's place, and has everything too.
  if (socket !== null && socket !== ownSocket) process.exit(0);
  // Without the socket, as when the data folder has been deleted, no core could ever find the panes again.
  if (farewell === 'stopping' || socket === null) return void end();
  if (farewell !== 'handing_over' && paneCount() === 0) return void end();
  const waitMs = farewell === 'handing_over' ? SUCCESSOR_MS : waitBeforeStart(setbacks);
  if (waitMs === null) return void giveUp();
  const timer = setTimeout(farewell === 'handing_over' ? carryOn : startCore, waitMs, null);
  stopWaiting = (): void => clearTimeout(timer);
}

function startCore(): void {
  const failed = (): void => {
    stopWaiting();
    setbacks = afterCrash(setbacks, null);
    carryOn(null);
  };
  const core = orElse(() => startDetached([...CLI, 'serve', '--data-dir', dataDir, '--as', 'stand-in'], dataDir), null);
  if (!core) return void failed();
  core.on('error', () => {}).on('close', failed);
  stopWaiting = (): void => void core.off('close', failed);
}

/** With no address to find, the command line says that Interlock is not running, where it would wait for ever. */
function giveUp(): void {
  console.error(
    'interlock: no core will start. The panes are kept until you start Interlock, or run `interlock stop`.',
  );
  rmSync(join(dataDir, 'gateway.json'), { force: true });
}

function answer(socket: Socket): void {
  const link = descriptorOf(socket.on('error', () => {}));
  const request = isInPane(peerOf(link)) || isEnding ? null : receive(link, PATIENCE_MS);
  const given = request?.kind === 'adopt' ? [...holdings] : [];
  const isAnswered =
    request !== null &&
    given.every(([key, { leader, files }]) => send(link, { kind: 'hold', key, leader }, files, PATIENCE_MS)) &&
    send(link, { kind: 'done', pid: process.pid, panes: paneCount(), crashed, setbacks }, {}, PATIENCE_MS);
  // A caller that has gone may have asked long ago, while a core still ran.
  if (isAnswered && request.kind === 'stop') void end();
  if (isAnswered && request.kind === 'adopt') {
    stopWaiting();
    carryOn(serve(link));
  }
  socket.destroy();
}

/** Whoever has a pane's terminal can answer its dialogs, so no pane is given the others. */
function isInPane(pid: number): boolean {
  const ancestry = ancestryOf(pid);
  return holdings.values().some((held) => held.leader !== null && ancestry.includes(held.leader) && !hasExited(held));
}

function paneCount(): number {
  return holdings.size - Number(holdings.has(CORE_KEY));
}

/** The files go first, since a core may start as soon as it finds no keeper. */
async function end(): Promise<void> {
  if (isEnding) return;
  isEnding = true;
  stopWaiting();
  if (identityOf(join(dataDir, SOCKET_NAME)) === ownSocket) {
    for (const name of ['gateway.json', SOCKET_NAME]) rmSync(join(dataDir, name), { force: true });
  }
  await Promise.all(Array.from(holdings.values(), endProcessesOf));
  process.exit(0);
}

process.title = 'interlock-keeper';
closeOnExec(LISTENER);
orElse(() => writeSync(FIRST_LINK, 'ready'), 0);
const firstFarewell = serve(FIRST_LINK);
closeSync(FIRST_LINK);
createServer({ pauseOnConnect: true }, answer).listen({ fd: LISTENER });
process.on('SIGTERM', end);
carryOn(firstFarewell);
