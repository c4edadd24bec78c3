-- name: CountReworded :one
SELECT count(*) FROM reworded;

-- name: ForgetCommonWords :exec
WITH forgotten AS (DELETE FROM reworded) DELETE FROM common_words;

-- name: CommonPrefixes :many
-- The beginnings of words that about so many issues have, going by a sample.
WITH sample AS (SELECT issue_id, words FROM readings ORDER BY random() LIMIT 200),
    prefixes AS (SELECT DISTINCT issue_id, left(word, generate_series(1, length(word))) AS prefix
        FROM sample, unnest(tsvector_to_array(words)) word)
SELECT prefix::text FROM prefixes
GROUP BY 1 HAVING count(*) * (SELECT count(*) FROM readings) >= sqlc.arg(at_least)::bigint * (SELECT count(*) FROM sample)
ORDER BY count(*) DESC LIMIT 3000;

-- name: AddCommonWord :exec
INSERT INTO common_words (term, issues) VALUES (@term, @issues) ON CONFLICT DO NOTHING;

-- name: CommonWords :one
-- One statement reads the sets and the changes to them, so that the two belong together. It finds no row if it knows
-- none of the terms, or if so much has changed that the index is quicker.
WITH known AS (SELECT array_agg(term) AS terms, array_agg(issues) AS sets FROM common_words WHERE term = ANY (@terms::text[])),
    changed AS (SELECT ARRAY(SELECT issue_id FROM reworded LIMIT 2000) AS ids)
SELECT terms::text[], sets::bytea[], ids::bigint[] AS reworded,
    ARRAY(SELECT id FROM (SELECT DISTINCT unnest(ids) AS id) one
        WHERE (SELECT words @@ sqlc.arg(words)::text::tsquery FROM readings WHERE issue_id = one.id))::bigint[] AS matching
FROM known, changed WHERE terms IS NOT NULL AND cardinality(ids) < 2000;
