name: Agent releases

on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  agents:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    outputs:
      names: ${{ steps.list.outputs.names }}
    steps:
      - uses: actions/checkout@v4
      - id: list
        run: |
          names=$(node -e "import('./scripts/agent-releases.mjs').then(({ BUILT_IN }) => console.log(JSON.stringify(BUILT_IN)))")
          echo "names=$names" >> "$GITHUB_OUTPUT"

  newest:
    needs: agents
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        agent: ${{ fromJSON(needs.agents.outputs.names) }}
    steps:
      - uses: actions/checkout@v4
        with:
          # This job runs releases that nobody has looked at yet.
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      # The real agents run in a network namespace.
      - name: Allow user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install system packages
        run: sudo "$(command -v node)" scripts/system-packages.mjs
      - run: npm run try-release -- ${{ matrix.agent }}@latest
