title: Give one task to several agents
description: Each new agent tries the task in a git worktree of its own, which starts from the last commit.

inputs:
  task: { type: text, label: Task }
  profiles: { type: profiles, label: Start }

steps:
  - id: attempt
    start: profiles
    worktree: true
    prompt: |
      {{ inputs.task }}

      You are in a git worktree of your own. Work only here. You need not commit.
      End with a short summary: what you changed, how you checked it, and what is left.
