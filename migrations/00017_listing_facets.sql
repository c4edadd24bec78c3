-- A facet, or a broad qualifier, is counted from an index alone: a listing's row is five times as wide.

-- +goose Up
CREATE INDEX listings_symptom ON listings (symptom) INCLUDE (audience, issue_id);
CREATE INDEX listings_fix_status ON listings (fix_status) INCLUDE (audience, issue_id);
CREATE INDEX listings_resource ON listings (resource) INCLUDE (audience, issue_id);
CREATE INDEX listings_outcome ON listings (outcome) INCLUDE (audience, issue_id);
CREATE INDEX listings_closed ON listings (closed) INCLUDE (audience, issue_id, labels);
CREATE INDEX listings_bug ON listings (bug_id) INCLUDE (audience, issue_id);
