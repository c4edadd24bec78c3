package api

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/reprodesk/reprodesk/internal/pause"
)

// list is an answer that is short enough to need no pages.
type list[T any] struct {
	Items []T `json:"items"`
}

// Page is one page of a list that may be long.
type Page[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next,omitempty" doc:"The cursor of the next page. The last page has none."`
}

// Paging asks for one page. As with the other parameters that operations share, huma
// reads it only if it is exported.
type Paging struct {
	Cursor string `query:"cursor" maxLength:"200" doc:"The next of the page before."`
	Limit  int32  `query:"limit" default:"50" minimum:"1" maximum:"200"`
}

// cursor is the row after which a page starts. Rows that come or go before it move nothing.
type cursor struct {
	// Of keeps one list's cursor from being taken for another's.
	Of     string  `json:"of"`
	ID     int64   `json:"id"`
	Weight float64 `json:"w,omitempty"`
}

func (c cursor) String() string {
	plain, _ := json.Marshal(c) // Its weight is a finite number.
	return base64.RawURLEncoding.EncodeToString(plain)
}

func (p Paging) after(of string) (c cursor, err error) {
	if p.Cursor == "" {
		return cursor{Of: of}, nil
	}
	plain, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	if err != nil || json.Unmarshal(plain, &c) != nil || c.Of != of {
		return cursor{}, huma.Error422UnprocessableEntity("That is no cursor of this list " +
			"in this order. Send the next of its last page, or none.")
	}
	return c, nil
}

// paged loads one row more than a page holds, to know whether another page follows. show also returns the row's id.
func paged[Row, T any](p Paging, of string, load func(int64, int32) ([]Row, error), show func(Row) (int64, T)) (page Page[T], err error) {
	at, err := p.after(of)
	if err != nil {
		return page, err
	}
	rows, err := load(at.ID, p.Limit+1)
	for _, row := range rows[:min(len(rows), int(p.Limit))] {
		var item T
		at.ID, item = show(row)
		page.Items = append(page.Items, item)
	}
	if len(rows) > int(p.Limit) {
		page.Next = at.String()
	}
	return page, err
}

func listOf[Row, T any](rows []Row, show func(Row) T) list[T] { return list[T]{each(rows, show)} }

func each[Row, T any](rows []Row, show func(Row) T) []T {
	items := make([]T, len(rows))
	for i, row := range rows {
		items[i] = show(row)
	}
	return items
}

// Waiting asks to hold the answer until there is news.
type Waiting struct {
	Wait int `query:"wait" minimum:"0" maximum:"55" doc:"Seconds to wait at most. When they are over, the answer is what stands then."`
}

// until calls look until it is done or the time is over.
func (w Waiting) until(ctx context.Context, look func() (done bool, err error)) error {
	end := time.Now().Add(time.Duration(w.Wait) * time.Second)
	for gap := 100 * time.Millisecond; ; gap = min(2*gap, time.Second) {
		if done, err := look(); done || err != nil || !time.Now().Before(end) {
			return err
		}
		if err := pause.For(ctx, min(gap, time.Until(end))); err != nil {
			return err
		}
	}
}
