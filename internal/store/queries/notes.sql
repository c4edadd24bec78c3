-- name: AddNote :exec
INSERT INTO notes (bug_id, author, text) VALUES (@bug_id, @author, @text);

-- name: NotesOfBug :many
SELECT * FROM notes WHERE bug_id = @bug_id ORDER BY id;

-- name: DeleteNote :execrows
DELETE FROM notes WHERE id = @id AND bug_id = @bug_id AND author = @author;
