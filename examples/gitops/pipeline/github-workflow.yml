# Copy to .github/workflows/availability.yml in a repository that holds main.ts, clusters/ and the committed manifests/.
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
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install
        run: npm ci
      - name: Synthesize
        run: npx tsx main.ts manifests
      - name: Fail if the committed manifests are stale
        run: git add --intent-to-add manifests && git diff --exit-code manifests
      # This runs also when the synth has failed its own check, so that the findings reach the pull request.
      - name: Check
        if: ${{ !cancelled() }}
        run: |
          npx cdk8s-ha check "manifests/$ENVIRONMENT" \
            --nodes "clusters/$ENVIRONMENT.yaml" --pods "clusters/$ENVIRONMENT.yaml" \
            --fail-on warning --format sarif > availability.sarif
      - name: Upload the findings
        if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: availability.sarif
          category: availability-${{ matrix.environment }}
