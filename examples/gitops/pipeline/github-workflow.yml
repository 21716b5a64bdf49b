# Copy to .github/workflows/availability.yml in a repository that holds main.ts, clusters/ and manifests/.
name: availability
on:
  pull_request: {}
  push:
    branches: [main]
permissions:
  contents: read
  actions: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        environment: [staging, production]
    env:
      ENVIRONMENT: ${{ matrix.environment }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install
        run: npm ci
      - name: Synthesize
        run: npx tsx main.ts manifests --no-check
      - name: Fail if the committed manifests are stale
        run: git add --intent-to-add manifests && git diff --exit-code manifests
      # A pull request is checked out as merged, so the first parent is the target branch. After a push it is the commit before.
      - name: Check out the target branch
        run: |
          git worktree add --detach base HEAD^1
          mkdir -p "base/manifests/$ENVIRONMENT"
      - name: Check
        run: |
          npx cdk8s-ha check "manifests/$ENVIRONMENT" \
            --cluster "clusters/$ENVIRONMENT.yaml" \
            --base "base/manifests/$ENVIRONMENT" \
            --fail-on warning \
            --output markdown=availability/summary.md \
            --output sarif=availability/findings.sarif \
            --output html=availability/report.html \
            --write-fixes availability/fixes
      # The reports matter most when the check has failed. Bad input leaves none.
      - name: Show the verdict on the run's page
        if: ${{ !cancelled() && hashFiles('availability/summary.md') != '' }}
        run: cat availability/summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Keep the page and the fixes
        if: ${{ !cancelled() && hashFiles('availability/report.html') != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: availability-${{ matrix.environment }}
          path: availability
      - name: Upload the findings
        if: ${{ !cancelled() && hashFiles('availability/findings.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: availability/findings.sarif
          category: availability-${{ matrix.environment }}
