-- A provider that Reprodesk has no profile of runs with nothing to talk to.

-- +goose Up
ALTER TABLE runs DROP CONSTRAINT runs_evidence_check,
    ADD CONSTRAINT runs_evidence_check CHECK (evidence IN ('', 'local', 'simulated', 'live', 'offline')) NOT VALID;
