title: Review an agent’s changes
description: One agent reviews another’s changes, and the findings go back to the author.

inputs:
  author: { type: agent, label: Author }
  reviewer: { type: agent, label: Reviewer }
  focus: { type: text, label: Look for, default: "Bugs, missing tests and needless complexity" }

steps:
  - id: review
    to: reviewer
    prompt: |
      Review the changes that the agent {{ inputs.author }} has made in {{ inputs.author.folder }}.
      Read the uncommitted work there, new files included. If there is none, read the latest commits of the branch.
      Change no files. Put all your findings in your last message, the most serious first, each with its file and line.
      If you find nothing worth changing, say so.

      Look for: {{ inputs.focus }}

  - id: respond
    to: author
    prompt: |
      Another agent has reviewed your changes.

      {{ steps.review.reply }}

      Check each finding against the code. Fix those that are right, and tell me why you left the others.
