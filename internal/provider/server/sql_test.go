package server

import (
	"bytes"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
)

func conversation(tb testing.TB) (sent []byte) {
	tb.Helper()
	for _, message := range []pgproto3.FrontendMessage{
		&pgproto3.StartupMessage{ProtocolVersion: pgproto3.ProtocolVersion30, Parameters: map[string]string{"user": "a"}},
		&pgproto3.Query{String: "BEGIN"},
		&pgproto3.Parse{Query: "SELECT $1"}, &pgproto3.Sync{},
		&pgproto3.Bind{Parameters: [][]byte{[]byte("x\x00")}}, &pgproto3.Execute{}, &pgproto3.Sync{},
	} {
		var err error
		sent, err = message.Encode(sent)
		require.NoError(tb, err)
	}
	return sent
}

func TestEachTurnOfAClientIsRead(t *testing.T) {
	var turns []string
	readStatements(bytes.NewReader(conversation(t)), func(statement string) { turns = append(turns, statement) })
	require.Equal(t, []string{"", "BEGIN", "", "SELECT $1\n-- x"}, turns)
}

func FuzzSQL(f *testing.F) {
	f.Add(conversation(f))
	f.Fuzz(func(t *testing.T, stream []byte) {
		turns := 0
		readStatements(bytes.NewReader(stream), func(string) { turns++ })
		readResults(bytes.NewReader(stream), func(backend.Response) { turns++ })
		require.LessOrEqual(t, turns, len(stream))
	})
}
