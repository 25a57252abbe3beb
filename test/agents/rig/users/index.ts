import { join } from 'node:path';
import { type AgentName, type Place, put, type SetUp } from '../homes.ts';
import * as claude from './claude.ts';
import * as codex from './codex.ts';
import * as copilot from './copilot.ts';
import * as gemini from './gemini.ts';
import * as kimi from './kimi.ts';
import * as opencode from './opencode.ts';
import * as pi from './pi.ts';
import * as qwen from './qwen.ts';

export const USERS = { claude, codex, copilot, gemini, kimi, opencode, pi, qwen };

const delayFile = (home: string) => join(home, 'hook-seconds');

/** Gives the user a pre-tool hook that takes as long as `setHookTime` last said, and at first no time. */
export function withSlowHook(name: AgentName, setUp: SetUp, place: Place): SetUp {
  setHookTime(place.home, 0);
  return USERS[name].withPreToolHook(setUp, place, `read -r seconds < ${delayFile(place.home)}; sleep $seconds`);
}

export function setHookTime(home: string, ms: number) {
  put(delayFile(home), `${ms / 1000}\n`);
}
