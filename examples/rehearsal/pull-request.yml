# Rehearses each pull request against its base, with no secret and no account. Copy it to .github/workflows/.
# It expects a clone of Settle in tools/settle, and the configuration in infra/.
name: rehearse
on: [pull_request]
permissions:
  contents: read
jobs:
  rehearse:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          submodules: true
      - uses: actions/setup-go@v5
        with:
          go-version-file: tools/settle/go.mod
      - run: go install -C tools/settle ./cmd/settle
      - run: settle rehearse --base "$BASE" --fail-on data-loss --markdown infra >> "$GITHUB_STEP_SUMMARY"
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
