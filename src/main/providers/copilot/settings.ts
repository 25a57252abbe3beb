/** The settings files of Copilot CLI's user and of their repository. */
import { join } from 'node:path';
import { z } from 'zod';
import { agentHome, parseJsonc, peekSettings, upwardsFrom } from '../agent-files.ts';
import type { Invocation } from '../provider.ts';

const Settings = z.record(z.string(), z.unknown());

export function homeOf(invocation: Pick<Invocation, 'cwd' | 'env'>): string {
  return agentHome(invocation, 'COPILOT_HOME', '.copilot');
}

/** A setting's value in the nearest file that has it. */
export function settingOf(invocation: Invocation, name: string): { file: string; value: unknown } | undefined {
  const ofRepository = upwardsFrom(invocation.cwd).flatMap((folder) =>
    ['settings.local.json', 'settings.json'].map((file) => join(folder, '.github/copilot', file)),
  );
  return [...ofRepository, join(homeOf(invocation), 'settings.json')]
    .map((file) => ({ file, value: peekSettings(file, (text) => Settings.parse(parseJsonc(text))[name]) }))
    .find(({ value }) => value !== undefined);
}
