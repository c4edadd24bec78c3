name: Check a pull request

on:
  pull_request:
    # A fork's commit is compiled when a maintainer puts the label "reprodesk" on.
    types: [opened, reopened, synchronize, labeled]

permissions:
  contents: read
  issues: read

concurrency:
  group: reprodesk-pull-${{ github.event.pull_request.number }}-${{ github.event.label.name }}
  cancel-in-progress: true

jobs:
  check:
    if: github.event.action != 'labeled' || github.event.label.name == 'reprodesk'
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The base, and the tags that tell which release it follows.
          persist-credentials: false
      - uses: reprodesk/reprodesk@main # Pin a commit.
