-- name: LinkedFiles :many
SELECT url, text FROM linked_files WHERE issue_id = @issue_id ORDER BY url;

-- name: SaveLinkedFile :exec
INSERT INTO linked_files (issue_id, url, text) VALUES (@issue_id, @url, @text)
ON CONFLICT (issue_id, url) DO UPDATE SET text = excluded.text;

-- name: KeepLinkedFiles :exec
DELETE FROM linked_files WHERE issue_id = @issue_id AND url <> ALL (coalesce(@urls::text[], '{}'));
