/** What Interlock's MCP server and the launches that add it must agree on. */

export const MCP_SERVER_NAME = 'interlock';

/** The tools that a worker needs in its first turn, so an agent should not keep them behind its tool search. */
export const EVERYDAY_TOOLS: readonly string[] = ['report_task', 'send_mail', 'read_mail'];

/**
 * The tools that run with no permission question. None of them starts, prompts or cancels another agent, or reads its
 * screen: through such a tool, a sandboxed agent could act by way of one that has no sandbox.
 */
export const UNASKED_TOOLS: readonly string[] = [
  ...EVERYDAY_TOOLS,
  'list_agents',
  'agent_state',
  'list_decisions',
  'wait_for_reply',
  'wait_for_task',
];
