name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      # The real agents run in a network namespace, and Chromium's sandbox needs one too.
      - name: Allow user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install system packages
        run: sudo "$(command -v node)" scripts/system-packages.mjs
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: |
            dist/*.deb
            dist/*.tar.gz

  # While this passes, the move to that Electron is the one line in package.json.
  newest-electron:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - name: Allow user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install system packages
        run: sudo "$(command -v node)" scripts/system-packages.mjs
      - run: npm install --save-dev --ignore-scripts electron@latest
      - run: npm run typecheck
      - run: npm test

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm run setup
      - run: npm run check
      # The other suites read /proc, or need a network namespace or a Linux desktop.
      - run: npm run test:unit -- src/ test/interlock.test.ts test/gateway.test.ts test/submitting.test.ts
      - run: npm run package
      - name: Run the packaged command line
        run: dist/mac-arm64/Interlock.app/Contents/Resources/app/bin/interlock --version
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/*.dmg
