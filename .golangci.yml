version: "2"

run:
  timeout: 15m
  build-tags: [fixture, release]

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - intrange
    - misspell
    - nilnesserr
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    # The rows of docs/architecture.md, top first. A package imports only the rows
    # below its own, and the folders inside its own. Tests may import anything.
    depguard:
      rules:
        jobs:
          list-mode: lax
          files:
            - "**/internal/jobs/**"
            - "!$test"
            - "!**/*test/**"
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: "a row above" }
        desk:
          list-mode: lax
          files:
            - "**/internal/desk/**"
            - "!$test"
            - "!**/*test/**"
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: "a row above" }
        edges:
          list-mode: lax
          files:
            - "**/internal/store/**"
            - "**/internal/localpg/**"
            - "**/internal/github/**"
            - "**/internal/reproduce/**"
            - "**/internal/live/**"
            - "!$test"
            - "!**/*test/**"
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/store, desc: "the same row" }
            - { pkg: github.com/reprodesk/reprodesk/internal/localpg, desc: "the same row" }
            - { pkg: github.com/reprodesk/reprodesk/internal/github, desc: "the same row" }
            - { pkg: github.com/reprodesk/reprodesk/internal/reproduce, desc: "the same row" }
            - { pkg: github.com/reprodesk/reprodesk/internal/live, desc: "the same row" }
        runner:
          list-mode: lax
          files:
            - "**/internal/runner/**"
            - "!$test"
            - "!**/*test/**"
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/store, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/localpg, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/github, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/reproduce, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/live, desc: "a row above" }
        machine:
          list-mode: lax
          files:
            - "**/internal/sandbox/**"
            - "**/internal/toolchain/**"
            - "**/internal/cloud/**"
            - "!$test"
            - "!**/*test/**"
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/store, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/localpg, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/github, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/reproduce, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/live, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/runner, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/sandbox, desc: "the same row" }
            - { pkg: github.com/reprodesk/reprodesk/internal/toolchain, desc: "the same row" }
        rules:
          list-mode: lax
          files:
            - "**/internal/draft/**"
            - "**/internal/draft/repair/**"
            - "**/internal/reduce/**"
            - "**/internal/bisect/**"
            - "**/internal/fix/**"
            - "**/internal/export/**"
            - "!$test"
            - "!**/*test/**"
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/store, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/localpg, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/github, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/reproduce, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/live, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/runner, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/sandbox, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/toolchain, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/cloud, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft, desc: "the same row" }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/repair, desc: "the same row" }
            - { pkg: github.com/reprodesk/reprodesk/internal/reduce, desc: "the same row" }
            - { pkg: github.com/reprodesk/reprodesk/internal/bisect, desc: "the same row" }
            - { pkg: github.com/reprodesk/reprodesk/internal/fix, desc: "the same row" }
            - { pkg: github.com/reprodesk/reprodesk/internal/export, desc: "the same row" }
            - { pkg: os, desc: "this row does no I/O" }
            - { pkg: net/http, desc: "this row does no I/O" }
            - { pkg: database/sql, desc: "this row does no I/O" }
        readers:
          list-mode: lax
          files:
            - "**/internal/report/**"
            - "**/internal/claim/**"
            - "**/internal/verdict/**"
            - "!$test"
            - "!**/*test/**"
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/store, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/localpg, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/github, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/reproduce, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/live, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/runner, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/sandbox, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/toolchain, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/cloud, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/repair, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/reduce, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/bisect, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/fix, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/export, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/report, desc: "the same row" }
            - { pkg: github.com/reprodesk/reprodesk/internal/claim, desc: "the same row" }
            - { pkg: github.com/reprodesk/reprodesk/internal/verdict, desc: "the same row" }
            - { pkg: os, desc: "this row does no I/O" }
            - { pkg: net/http, desc: "this row does no I/O" }
            - { pkg: database/sql, desc: "this row does no I/O" }
        types:
          list-mode: lax
          files:
            - "**/internal/scenario/**"
            - "**/internal/record/**"
            - "**/internal/thread/**"
            - "**/internal/hcledit/**"
            - "**/internal/redact/**"
            - "!$test"
            - "!**/*test/**"
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/store, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/localpg, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/github, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/reproduce, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/live, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/runner, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/sandbox, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/toolchain, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/cloud, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/repair, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/reduce, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/bisect, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/fix, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/export, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/report, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/claim, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/verdict, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/record, desc: "the same row" }
            - { pkg: github.com/reprodesk/reprodesk/internal/thread, desc: "the same row" }
            - { pkg: github.com/reprodesk/reprodesk/internal/hcledit, desc: "the same row" }
            - { pkg: github.com/reprodesk/reprodesk/internal/redact, desc: "the same row" }
            - { pkg: os, desc: "this row does no I/O" }
            - { pkg: database/sql, desc: "this row does no I/O" }
        version:
          list-mode: lax
          files:
            - "**/internal/version/**"
            - "**/internal/prose/**"
            - "**/internal/panics/**"
            - "!$test"
            - "!**/*test/**"
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/store, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/localpg, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/github, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/reproduce, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/live, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/runner, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/sandbox, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/toolchain, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/cloud, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/repair, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/reduce, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/bisect, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/fix, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/export, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/report, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/claim, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/verdict, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/scenario, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/record, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/thread, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/hcledit, desc: "a row above" }
            - { pkg: github.com/reprodesk/reprodesk/internal/redact, desc: "a row above" }
            - { pkg: os, desc: "this row does no I/O" }
            - { pkg: net/http, desc: "this row does no I/O" }
            - { pkg: database/sql, desc: "this row does no I/O" }
