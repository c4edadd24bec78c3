-- A run can talk to a real server that was started for it.

-- +goose Up
ALTER TABLE runs DROP CONSTRAINT runs_evidence_check,
    ADD CONSTRAINT runs_evidence_check CHECK (evidence IN ('', 'local', 'simulated', 'live', 'offline', 'server')) NOT VALID;
