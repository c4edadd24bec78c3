package store_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

const matchSQL = "SELECT coalesce(array_to_tsvector($1::text[]) @@ nullif($2, '')::tsquery, true)"

func TestWords(t *testing.T) {
	s := storetest.New(t)
	words := store.Words("With for_each, azurerm_cosmosdb_account.example fails on v3.74.10. Größe!")
	for query, want := range map[string]bool{
		"azurerm_cosmosdb_account": true, "cosmosdb": true, "cosmosdb_account": true, "azurerm_cosmosdb_account.example": true,
		"FOR_EACH fail": true, "3.74.10": true, "v3.74.10": true, "3.74": true, "größe": true, "fails' & !": true,
		"3.74.1": false, "74": false, "fails never": false, "azurerm_account": false,
	} {
		var got bool
		require.NoError(t, s.Pool.QueryRow(t.Context(), matchSQL, words, store.WordsQuery(query)).Scan(&got))
		require.Equal(t, want, got, query)
	}
}

func FuzzATextIsFoundByItsOwnWords(f *testing.F) {
	s := storetest.New(f)
	for _, seed := range []string{"a_b.c", "it's \\ (a|b) !c:*", "v1.2.3 ._.", "İ\x00\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = text[:min(len(text), 1000)]
		var found bool
		require.NoError(t, s.Pool.QueryRow(t.Context(), matchSQL, store.Words(text), store.WordsQuery(text)).Scan(&found))
		require.True(t, found)
	})
}
