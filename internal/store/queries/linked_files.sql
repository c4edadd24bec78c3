-- name: LinkedFiles :many
SELECT url, text FROM linked_files WHERE issue_id = @issue_id ORDER BY url;

-- name: SaveLinkedFile :exec
INSERT INTO linked_files (issue_id, url, text, fetched_at) VALUES (@issue_id, @url, @text, now())
ON CONFLICT (issue_id, url) DO UPDATE SET text = excluded.text, fetched_at = now();

-- name: OldestLinkedFiles :many
SELECT issue_id, linked_files.url, text FROM linked_files JOIN issues ON issues.id = issue_id
WHERE repository_id = @repository_id::bigint AND fetched_at < @before AND text <> '' ORDER BY fetched_at LIMIT @most;

-- name: MarkIssueUnread :exec
UPDATE issues SET unread = true WHERE id = @id;

-- name: KeepLinkedFiles :exec
DELETE FROM linked_files WHERE issue_id = @issue_id AND url <> ALL (coalesce(@urls::text[], '{}'));
