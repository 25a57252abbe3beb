/** A user's extension for pi, which asks nothing by itself: it asks before tools run, and lets the model ask questions. */
const ASKED = /^(?:bash|write|edit|mcp__notes__.*|mcp__interlock__(?:read_screen|queue_prompt|answer_decision))$/;

export default function gate(pi) {
  pi.registerFlag('unasked', { type: 'boolean', description: 'Run every tool without asking' });
  pi.on('tool_call', async ({ toolName, input }, { ui, hasUI }) => {
    if (!hasUI || pi.getFlag('unasked') || !ASKED.test(toolName)) return;
    const allowed = await ui.confirm(`Allow ${toolName}?`, input.command ?? input.path ?? JSON.stringify(input));
    return allowed ? undefined : { block: true, reason: 'The user said no.' };
  });
  pi.registerTool({
    name: 'question',
    label: 'Question',
    description: 'Ask the user to choose',
    parameters: { type: 'object', properties: { question: { type: 'string' }, options: { type: 'array' } } },
    async execute(_id, { question, options }, _signal, _onUpdate, { ui }) {
      const labels = options.map(({ label, description }) => `${label}: ${description}`);
      return { content: [{ type: 'text', text: (await ui.select(question, labels)) ?? 'No answer.' }], details: {} };
    },
  });
}
