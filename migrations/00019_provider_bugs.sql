-- +goose Up
-- A provider's bugs in the order of its heat map.
CREATE INDEX bugs_surveyed ON bugs (provider, (cardinality(affected) = 0), rank DESC, id) WHERE ruling = '';
-- The bugs that its top row counts.
CREATE INDEX listings_unruled ON listings (provider, bug_id) INCLUDE (audience) WHERE queue <> 'ruled';
