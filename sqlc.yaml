version: "2"
sql:
  - engine: postgresql
    schema: migrations
    queries: internal/store/queries
    gen:
      go:
        package: store
        out: internal/store
        sql_package: pgx/v5
        output_db_file_name: queries.gen.go
        output_models_file_name: rows.gen.go
        output_copyfrom_file_name: copyfrom.gen.go
        output_batch_file_name: batch.gen.go
        emit_pointers_for_null_types: true
        omit_sqlc_version: true
        initialisms: [id, url]
        overrides:
          - { db_type: timestamptz, go_type: time.Time }
          - { db_type: timestamptz, nullable: true, go_type: { type: Time, import: time, pointer: true } }
          - { column: "*.engine", go_type: github.com/reprodesk/reprodesk/internal/record.Engine }
          - { column: "*.evidence", go_type: github.com/reprodesk/reprodesk/internal/record.Evidence }
          - { column: bugs.outcome, go_type: github.com/reprodesk/reprodesk/internal/verdict.Outcome }
          - { column: bugs.symptom, go_type: github.com/reprodesk/reprodesk/internal/scenario.Kind }
          - { column: bugs.reported_symptom, go_type: github.com/reprodesk/reprodesk/internal/scenario.Symptom }
          - { column: bugs.search, go_type: github.com/reprodesk/reprodesk/internal/conclude.Search }
          - { column: scenarios.origin, go_type: github.com/reprodesk/reprodesk/internal/scenario.Origin }
          - { column: scenarios.caveats, go_type: github.com/reprodesk/reprodesk/internal/scenario.Caveats }
          - { column: bugs.measured, go_type: github.com/reprodesk/reprodesk/internal/verdict.Strip }
          - { column: bugs.strip, go_type: github.com/reprodesk/reprodesk/internal/verdict.Strip }
          - { column: bugs.sketch, go_type: github.com/reprodesk/reprodesk/internal/verdict.Strip }
          - { column: bugs.arriving, go_type: github.com/reprodesk/reprodesk/internal/verdict.Strip }
          - { column: bugs.fix_status, go_type: github.com/reprodesk/reprodesk/internal/fix.Status }
          - { column: "*.audience", go_type: github.com/reprodesk/reprodesk/internal/workflow.Audience }
          - { column: bugs.work, go_type: github.com/reprodesk/reprodesk/internal/workflow.Work }
          - { column: bugs.queue, go_type: github.com/reprodesk/reprodesk/internal/workflow.Queue }
          - { column: listings.queue, go_type: github.com/reprodesk/reprodesk/internal/workflow.Queue }
          - { column: tallies.queue, go_type: github.com/reprodesk/reprodesk/internal/workflow.Queue }
          - { column: bugs.ruling, go_type: github.com/reprodesk/reprodesk/internal/workflow.Ruling }
          - { column: bugs.corrections, go_type: github.com/reprodesk/reprodesk/internal/report.Corrections }
          - { column: decided.before, go_type: { type: Marks } }
          - { column: decided.after, go_type: { type: Marks } }
          - { column: events.kind, go_type: github.com/reprodesk/reprodesk/internal/workflow.EventKind }
          - { column: write_backs.labels, go_type: { type: Labels } }
          - { column: publications.written, go_type: { type: Written } }
          - { column: deliveries.state, go_type: github.com/reprodesk/reprodesk/internal/workflow.DeliveryState }
          - { column: proposals.state, go_type: github.com/reprodesk/reprodesk/internal/workflow.ProposalState }
          - { column: proposals.measured, go_type: github.com/reprodesk/reprodesk/internal/verdict.Strip }
          - { column: checks.change, go_type: github.com/reprodesk/reprodesk/internal/fix.Change }
          - { column: readings.facts, go_type: github.com/reprodesk/reprodesk/internal/report.Report }
          - { column: claims.claim, go_type: github.com/reprodesk/reprodesk/internal/claim.Claim }
          - { column: verdicts.verdict, go_type: github.com/reprodesk/reprodesk/internal/verdict.Verdict }
          - column: scenarios.assumptions
            go_type: { import: github.com/reprodesk/reprodesk/internal/scenario, type: Assumption, slice: true }
          - { column: investigations.kind, go_type: github.com/reprodesk/reprodesk/internal/workflow.InvestigationKind }
          - { column: investigations.state, go_type: github.com/reprodesk/reprodesk/internal/workflow.InvestigationState }
