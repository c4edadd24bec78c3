-- An earlier release could take another failure for the reported one, so those reproductions are looked at again.

-- +goose Up
UPDATE bugs SET outdated = true WHERE outcome = 'reproduced' AND symptom IN ('error', 'inconsistent_result');
