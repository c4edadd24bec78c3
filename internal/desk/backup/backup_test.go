package backup

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/reprodesk/reprodesk/internal/github"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// awkward is text that COPY's own format gives a meaning to.
const awkward = "tab\t back\\slash \\N \n\\.\n 'é' 💥"

func report(t *testing.T, s *store.Store, title string) ingest.Stored {
	t.Helper()
	stored, err := ingest.Import(t.Context(), s, thread.Thread{
		Title: title, Posts: []thread.Post{{Text: "panic: " + awkward}, {Text: awkward}},
	}, ingest.Options{})
	require.NoError(t, err)
	return stored
}

// newDesk has an issue with a run and a queued job, and has deleted its newest issue.
func newDesk(t *testing.T) *store.Store {
	t.Helper()
	s := storetest.New(t)
	report(t, s, "It crashes")
	run := record.Run{Scenario: "hash", Attempt: 1, Steps: []record.Step{{Commands: []record.Command{{Output: awkward + "\x00"}}}}}
	require.NoError(t, s.InTx(t.Context(), func(tx *store.Tx) error {
		return tx.SaveRun(t.Context(), 1, run, verdict.Verdict{Kind: verdict.Affected, Reason: "\x00"}, "")
	}))
	execute(t, s, "DELETE FROM issues WHERE id = $1", report(t, s, "It crashes too").IssueID)
	return s
}

func execute(t *testing.T, s *store.Store, sql string, args ...any) {
	t.Helper()
	_, err := s.Pool.Exec(t.Context(), sql, args...)
	require.NoError(t, err)
}

func written(t *testing.T, s *store.Store) []byte {
	t.Helper()
	var file bytes.Buffer
	_, err := Write(t.Context(), s, "test", &file)
	require.NoError(t, err)
	return file.Bytes()
}

func restore(t *testing.T, s *store.Store, file []byte) error {
	f, err := Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return err
	}
	return f.Restore(t.Context(), s)
}

// everything returns each table's rows, and the keys and triggers, by other queries than a backup's.
func everything(t *testing.T, s *store.Store) (all map[string]string) {
	t.Helper()
	require.NoError(t, s.Pool.QueryRow(t.Context(), `SELECT json_object_agg(name, content) FROM (
		SELECT tablename::text AS name, query_to_xml(format('SELECT t::text FROM %I t ORDER BY 1', tablename), true, false, '')::text AS content
			FROM pg_tables WHERE schemaname = 'public' AND tablename NOT IN ('goose_db_version', 'river_migration', 'river_notification')
		UNION ALL SELECT 'key ' || conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'
		UNION ALL SELECT 'trigger ' || tgname, tgenabled::text FROM pg_trigger WHERE NOT tgisinternal) parts`).Scan(&all))
	return all
}

// edited returns a whole zip in which change has had its way with the manifest and the files.
func edited(t *testing.T, file []byte, change func(m *Manifest, files map[string]string)) []byte {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	require.NoError(t, err)
	files := map[string]string{}
	for _, entry := range archive.File {
		r, err := entry.Open()
		require.NoError(t, err)
		text, err := io.ReadAll(r)
		require.NoError(t, err)
		files[entry.Name] = string(text)
	}
	var m Manifest
	require.NoError(t, json.Unmarshal([]byte(files[manifestFile]), &m))
	change(&m, files)
	manifest, err := json.Marshal(m)
	require.NoError(t, err)
	files[manifestFile] = string(manifest)
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, text := range files {
		entry, err := w.CreateHeader(&zip.FileHeader{Name: name})
		require.NoError(t, err)
		_, err = io.WriteString(entry, text)
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return out.Bytes()
}

func TestARoundTripKeepsEveryRow(t *testing.T) {
	original, restored := newDesk(t), storetest.Blank(t)
	want := everything(t, original)
	require.Contains(t, want["comments"], "💥")
	require.Contains(t, want["river_job"], "reproduce")
	execute(t, original, "INSERT INTO sign_in_links (token, expires_at) VALUES ('link', 'infinity')")

	require.NoError(t, restore(t, restored, written(t, original)))
	require.Equal(t, want, everything(t, restored))
	require.EqualValues(t, 3, report(t, restored, "A new crash").IssueID, "a deleted issue's address must not lead to another")
}

func TestAnOlderBackupIsMigratedAfterItIsLoaded(t *testing.T) {
	old := storetest.Blank(t)
	require.NoError(t, old.Migrate(t.Context(), store.Schema{Desk: 1, Queue: store.NewestSchema().Queue - 1}))
	execute(t, old, "INSERT INTO issues (title, body) VALUES ('Old', '')")
	file := written(t, old)
	schema, err := old.Schema(t.Context())
	require.NoError(t, err)
	require.EqualValues(t, 1, schema.Desk, "a backup must not migrate")

	restored := storetest.Blank(t)
	require.NoError(t, restore(t, restored, file))
	schema, err = restored.Schema(t.Context())
	require.NoError(t, err)
	require.Equal(t, store.NewestSchema(), schema)
	require.Contains(t, everything(t, restored)["issues"], "Old")
	require.ErrorContains(t, restore(t, storetest.New(t), file), "the backup the older 1.")
}

func TestABadBackupRestoresNothing(t *testing.T) {
	original, target := newDesk(t), storetest.New(t)
	file, before := written(t, original), everything(t, target)
	change := func(do func(*Manifest, map[string]string)) []byte { return edited(t, file, do) }
	stored := change(func(*Manifest, map[string]string) {})
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"empty":        {nil, "not a file that `reprodesk backup` wrote"},
		"cut short":    {file[:len(file)-40], "cut short"},
		"flipped byte": {bytes.Replace(stored, []byte("It crashes"), []byte("It crushes"), 1), "damaged"},
		"other zip":    {change(func(m *Manifest, _ map[string]string) { *m = Manifest{} }), "names no format"},
		"newer format": {change(func(m *Manifest, _ map[string]string) { m.Format++ }), "upgrade Reprodesk"},
		"newer schema": {change(func(m *Manifest, _ map[string]string) { m.Schema.Desk++ }), "upgrade Reprodesk"},
		"lost file":    {change(func(_ *Manifest, f map[string]string) { delete(f, "tables/runs.tsv") }), "tables/runs.tsv"},
		"lost table":   {change(func(m *Manifest, _ map[string]string) { m.Tables = m.Tables[1:] }), "lacks the table"},
		"lost rows":    {change(func(_ *Manifest, f map[string]string) { f["tables/verdicts.tsv"] = "" }), "the manifest says 1"},
		"dangling row": {change(func(_ *Manifest, f map[string]string) {
			f["tables/verdicts.tsv"] = "9" + strings.TrimPrefix(f["tables/verdicts.tsv"], "1")
		}), "do not fit together"},
	} {
		require.ErrorContains(t, restore(t, target, c.file), c.want, name)
	}
	require.Equal(t, before, everything(t, target))

	require.NoError(t, restore(t, target, file), "a refusal must leave room for a good file")
	report(t, target, "Written since")
	before = everything(t, target)
	require.ErrorContains(t, restore(t, target, file), "in use")
	require.Equal(t, before, everything(t, target))
}

// writerFunc lets a test act in the middle of a backup.
type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }

func TestABackupIsOfOneMoment(t *testing.T) {
	s := newDesk(t)
	// Enough that the zip is first written to while the comments are copied, before the issues.
	execute(t, s, "INSERT INTO comments (issue_id, body) SELECT 1, md5(n::text) FROM generate_series(1, 20000) n")
	var file bytes.Buffer
	m, err := Write(t.Context(), s, "test", writerFunc(func(p []byte) (int, error) {
		if file.Len() == 0 {
			started, err := store.Open(t.Context(), s.Pool.Config().ConnString())
			require.NoError(t, err, "a command must start during a backup")
			defer started.Close()
			report(t, started, "Written meanwhile")
		}
		return file.Write(p)
	}))
	require.NoError(t, err)
	require.EqualValues(t, 1, m.Rows("issues"))

	_, err = Write(t.Context(), storetest.Blank(t), "test", io.Discard)
	require.ErrorContains(t, err, "holds no desk")
}

func FuzzOpen(f *testing.F) {
	var seed bytes.Buffer
	w := zip.NewWriter(&seed)
	manifest, _ := w.CreateHeader(&zip.FileHeader{Name: manifestFile})
	_, _ = io.WriteString(manifest, `{"format": 1, "schema": {"desk": 1, "queue": 1}, "tables": []}`)
	require.NoError(f, w.Close())
	f.Add(seed.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		if file, err := Open(bytes.NewReader(data), int64(len(data))); err == nil {
			require.Equal(t, format, file.Format)
			require.NoError(t, file.Schema.Check())
		}
	})
}

func TestARestoreRevivesNoTokenOrSession(t *testing.T) {
	original, ctx := storetest.New(t), t.Context()
	_, secret, err := access.In(original).Create(ctx, access.Grant{Name: "leaked", Days: 1})
	require.NoError(t, err)
	session, err := access.In(original).SignInAs(ctx, github.User{ID: 1, Login: "former"})
	require.NoError(t, err)
	file := written(t, original)
	for _, keep := range []bool{false, true} {
		f, err := Open(bytes.NewReader(file), int64(len(file)))
		require.NoError(t, err)
		restored := storetest.Blank(t)
		f.KeepTokens = keep
		require.NoError(t, f.Restore(ctx, restored))
		caller, _ := access.In(restored).Identify(ctx, secret)
		require.Equal(t, keep, caller.Name != "")
		require.ErrorIs(t, restored.Pool.QueryRow(ctx, "SELECT FROM sessions WHERE token = sha256($1)", []byte(session)).Scan(),
			store.ErrNotFound)
	}
}
