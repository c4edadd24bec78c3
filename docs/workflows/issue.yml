name: Reproduce an issue

on:
  issues:
    types: [opened, edited]

permissions:
  issues: write

concurrency:
  group: reprodesk-issue-${{ github.event.issue.number }}
  cancel-in-progress: true

jobs:
  reproduce:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - id: reprodesk
        uses: reprodesk/reprodesk@main # Pin a commit.
      - uses: actions/upload-artifact@v4
        with:
          name: reproduction
          path: ${{ steps.reprodesk.outputs.folder }}
