title: Ask all agents
description: The same question goes to each agent, and the replies stand side by side.

inputs:
  question: { type: text, label: Question }
  agents: { type: agents, label: Agents, default: all }

steps:
  - id: ask
    to: agents
    prompt: "{{ inputs.question }}"
