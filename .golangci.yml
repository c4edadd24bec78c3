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
    - exhaustive
    - gocognit
    - intrange
    - lll
    - misspell
    - nilnesserr
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
  settings:
    lll:
      line-length: 140
    nolintlint:
      require-explanation: true
      require-specific: true
    # The rows of docs/architecture.md, top first. A package imports only its own row and those below it. Tests may import anything.
    depguard:
      rules:
        web:
          list-mode: lax
          files: ["!$test", "!**/*test/**", "**/web/**"]
          deny:
            - { pkg: github.com/reprodesk/reprodesk/internal/store, desc: "web calls the desk's use cases" }
            - { pkg: github.com/jackc/pgx, desc: "web calls the desk's use cases" }
        jobs:
          list-mode: lax
          files: ["!$test", "!**/*test/**", "**/internal/jobs/**"]
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: a row above }
        desk:
          list-mode: lax
          files: ["!$test", "!**/*test/**", "**/internal/desk/**"]
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: a row above }
        bundle:
          list-mode: lax
          files: ["!$test", "!**/*test/**", "**/internal/bundle/**", "**/internal/commits/**"]
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: a row above }
        edges:
          list-mode: lax
          files: ["!$test", "!**/*test/**", "**/internal/store/**", "**/internal/localpg/**", "**/internal/github/**", "**/internal/reproduce/**", "**/internal/live/**"]
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/bundle, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/commits, desc: a row above }
        drafters:
          list-mode: lax
          files: ["!$test", "!**/*test/**", "**/internal/draft/*.go", "**/internal/draft/reported/**", "**/internal/draft/probe/**", "**/internal/draft/model/**", "**/internal/draft/assumed/**"]
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/bundle, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/commits, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/store, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/localpg, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/github, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/reproduce, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/live, desc: a row above }
        lab:
          list-mode: lax
          files: ["!$test", "!**/*test/**", "**/internal/lab/**"]
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/bundle, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/commits, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/store, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/localpg, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/github, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/reproduce, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/live, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft$, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/reported, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/probe, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/model, desc: a row above }
        runner:
          list-mode: lax
          files: ["!$test", "!**/*test/**", "**/internal/runner/**"]
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/bundle, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/commits, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/store, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/localpg, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/github, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/reproduce, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/live, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft$, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/reported, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/probe, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/model, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/lab, desc: a row above }
        builds:
          list-mode: lax
          files: ["!$test", "!**/*test/**", "**/internal/toolchain/**", "**/internal/provider/*/**"]
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/bundle, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/commits, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/store, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/localpg, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/github, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/reproduce, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/live, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft$, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/reported, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/probe, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/model, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/lab, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/runner, desc: a row above }
        processes:
          list-mode: lax
          files: ["!$test", "!**/*test/**", "**/internal/sandbox/**", "**/internal/checkout/**"]
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/bundle, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/commits, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/store, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/localpg, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/github, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/reproduce, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/live, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft$, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/reported, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/probe, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/model, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/lab, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/runner, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/toolchain, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/provider/, desc: a row above }
        conclude:
          list-mode: lax
          files: ["!$test", "!**/*test/**", "**/internal/conclude/**"]
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/bundle, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/commits, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/store, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/localpg, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/github, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/reproduce, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/live, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft$, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/reported, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/probe, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/model, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/lab, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/runner, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/toolchain, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/provider/, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/sandbox, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/checkout, desc: a row above }
            - { pkg: os, desc: this row does no I/O }
            - { pkg: database/sql, desc: this row does no I/O }
            - { pkg: net/http, desc: this row does no I/O }
        rules:
          list-mode: lax
          files: ["!$test", "!**/*test/**", "**/internal/draft/repair/**", "**/internal/reduce/**", "**/internal/bisect/**", "**/internal/fix/**", "**/internal/export/**"]
          deny:
            - { pkg: github.com/reprodesk/reprodesk/web, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/jobs, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/desk, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/bundle, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/commits, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/store, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/localpg, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/github, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/reproduce, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/live, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft$, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/reported, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/probe, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/draft/model, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/lab, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/runner, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/toolchain, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/provider/, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/sandbox, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/checkout, desc: a row above }
            - { pkg: github.com/reprodesk/reprodesk/internal/conclude, desc: a row above }
            - { pkg: os, desc: this row does no I/O }
            - { pkg: database/sql, desc: this row does no I/O }
            - { pkg: net/http, desc: this row does no I/O }
        readers:
          list-mode: lax
          files: ["!$test", "!**/*test/**", "**/internal/report/**", "**/internal/claim/**", "**/internal/verdict/**"]
          deny:
            - { pkg: github.com/reprodesk/reprodesk, desc: a row above }
            - { pkg: os, desc: this row does no I/O }
            - { pkg: database/sql, desc: this row does no I/O }
            - { pkg: net/http, desc: this row does no I/O }
          allow:
            - github.com/reprodesk/reprodesk/internal/report
            - github.com/reprodesk/reprodesk/internal/claim
            - github.com/reprodesk/reprodesk/internal/verdict
            - github.com/reprodesk/reprodesk/internal/tfoutput
            - github.com/reprodesk/reprodesk/internal/provider$
            - github.com/reprodesk/reprodesk/internal/scenario
            - github.com/reprodesk/reprodesk/internal/record
            - github.com/reprodesk/reprodesk/internal/thread
            - github.com/reprodesk/reprodesk/internal/hcledit
            - github.com/reprodesk/reprodesk/internal/redact
            - github.com/reprodesk/reprodesk/internal/version
            - github.com/reprodesk/reprodesk/internal/prose
            - github.com/reprodesk/reprodesk/internal/panics
            - github.com/reprodesk/reprodesk/internal/pause
            - github.com/reprodesk/reprodesk/internal/workflow
        types:
          list-mode: lax
          files: ["!$test", "!**/*test/**", "**/internal/tfoutput/**", "**/internal/provider/*.go", "**/internal/scenario/**", "**/internal/record/**", "**/internal/thread/**", "**/internal/hcledit/**", "**/internal/redact/**"]
          deny:
            - { pkg: github.com/reprodesk/reprodesk, desc: a row above }
            - { pkg: os, desc: this row does no I/O }
            - { pkg: database/sql, desc: this row does no I/O }
          allow:
            - github.com/reprodesk/reprodesk/internal/tfoutput
            - github.com/reprodesk/reprodesk/internal/provider$
            - github.com/reprodesk/reprodesk/internal/scenario
            - github.com/reprodesk/reprodesk/internal/record
            - github.com/reprodesk/reprodesk/internal/thread
            - github.com/reprodesk/reprodesk/internal/hcledit
            - github.com/reprodesk/reprodesk/internal/redact
            - github.com/reprodesk/reprodesk/internal/version
            - github.com/reprodesk/reprodesk/internal/prose
            - github.com/reprodesk/reprodesk/internal/panics
            - github.com/reprodesk/reprodesk/internal/pause
            - github.com/reprodesk/reprodesk/internal/workflow
        words:
          list-mode: lax
          files: ["!$test", "!**/*test/**", "**/internal/version/**", "**/internal/prose/**", "**/internal/panics/**", "**/internal/pause/**", "**/internal/workflow/**"]
          deny:
            - { pkg: github.com/reprodesk/reprodesk, desc: a row above }
            - { pkg: os, desc: this row does no I/O }
            - { pkg: database/sql, desc: this row does no I/O }
            - { pkg: net/http, desc: this row does no I/O }
          allow:
            - github.com/reprodesk/reprodesk/internal/version
            - github.com/reprodesk/reprodesk/internal/prose
            - github.com/reprodesk/reprodesk/internal/panics
            - github.com/reprodesk/reprodesk/internal/pause
            - github.com/reprodesk/reprodesk/internal/workflow

issues:
  max-same-issues: 0
