/** Interlock's MCP tools, as each agent's model calls them. */
import type { Call } from './dialects.ts';
import type { AgentName } from './homes.ts';

const PREFIX = {
  claude: 'mcp__interlock__',
  copilot: 'interlock-',
  gemini: 'mcp_interlock_',
  kimi: 'mcp__plugin-interlock-hooks_interlock__',
  opencode: 'interlock_',
  pi: 'mcp__interlock__',
  qwen: 'mcp__interlock__',
};

export function toolCall(agent: AgentName, tool: string, input: object = {}): Call {
  if (agent === 'codex') return { name: tool, namespace: 'mcp__interlock', input };
  return { name: PREFIX[agent] + tool, input };
}

/** A reply for `model.answerNext` that ends the agent's task. */
export function reportTask(agent: AgentName, summary: string, status: 'completed' | 'failed' = 'completed') {
  return { calls: [toolCall(agent, 'report_task', { status, summary })] };
}
