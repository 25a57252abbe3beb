/** Recipes, and their runs. */

import { z } from 'zod';
import { FileMistake } from './declared.ts';
import { Hosted } from './hosted.ts';
import { RequestState } from './requests.ts';

export const RecipeInput = z.object({
  name: z.string(),
  type: z.enum(['text', 'agent', 'agents', 'profiles']),
  label: z.string(),
  default: z
    .union([z.string(), z.array(z.string())])
    .nullable()
    .describe('Null where a value must be given. For agents, "all" is every running agent'),
});
export type RecipeInput = z.infer<typeof RecipeInput>;

export const RecipeView = z.object({
  name: z.string().describe("Its file's name, less the ending"),
  title: z.string(),
  description: z.string(),
  origin: z.enum(['bundled', 'user', 'project']),
  file: Hosted,
  inputs: z.array(RecipeInput),
  needs_approval: z.boolean().describe("It is a project's, and the operator has not approved it as it is now"),
});
export type RecipeView = z.infer<typeof RecipeView>;

export const RecipeList = z.object({ recipes: z.array(RecipeView), errors: z.array(FileMistake) });
export type RecipeList = z.infer<typeof RecipeList>;

export const RunRequest = z.object({
  inputs: z
    .record(z.string(), z.union([z.string(), z.array(z.string())], 'expected text, or a list of names'))
    .default({})
    .describe('By name. Several agents or profiles are a list, or one text with commas between them'),
  cwd: Hosted.optional().describe("Where the project's recipes are looked for, and where new agents start"),
  approve: z.string().optional().describe("The digest from a preview of a project's recipe. Operator only"),
});
export type RunRequest = z.infer<typeof RunRequest>;

export const RecipePreview = z.object({
  recipe: RecipeView,
  digest: z.string().describe('Stands for the content of the file'),
  steps: z.array(
    z.object({
      id: z.string(),
      after: z.array(z.string()),
      agents: z.array(z.string()).describe('Who gets the prompt, in words'),
      prompt: z.string().describe('With a note in the place of what earlier steps will supply'),
    }),
  ),
});
export type RecipePreview = z.infer<typeof RecipePreview>;

/** One agent's part in a step. */
export const RunTurn = z.object({
  agent: z.string(),
  agent_id: Hosted,
  folder: Hosted,
  branch: z.string().nullable().describe('Set where the step made a worktree for the agent'),
  request_id: z.string(),
  state: RequestState,
  detail: z.string().nullable().describe('What it waits for, or why it failed'),
  decision_id: Hosted.nullable().describe('The decision that it waits for'),
  reply: z.string().nullable(),
});
export type RunTurn = z.infer<typeof RunTurn>;

/** Nothing more happens to a run in one of these. An `interrupted` one was under way when Interlock stopped. */
const FinalRunState = z.enum(['completed', 'failed', 'canceled', 'interrupted']);

export const RunStep = z.object({
  id: z.string(),
  state: z.enum(['pending', 'running', 'skipped', ...FinalRunState.options]),
  turns: z.array(RunTurn),
});
export type RunStep = z.infer<typeof RunStep>;

export const RunView = z.object({
  id: Hosted,
  recipe: z.string(),
  title: z.string(),
  cwd: Hosted,
  inputs: z.array(z.object({ label: z.string(), value: z.string() })),
  state: z.enum(['running', 'input_required', ...FinalRunState.options]),
  detail: z.string().nullable().describe('Why it stopped'),
  steps: z.array(RunStep),
  created_at: z.string(),
});
export type RunView = z.infer<typeof RunView>;

export function isOver({ state }: Pick<RunView, 'state'>): boolean {
  return FinalRunState.safeParse(state).success;
}
