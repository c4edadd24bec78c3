package api

import (
	"encoding/base64"
	"encoding/json"

	"github.com/danielgtaylor/huma/v2"
)

// list is all of something that has few.
type list[T any] struct {
	Items []T `json:"items"`
}

// Page is a part of something that may have many.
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
	plain, _ := json.Marshal(c) // its weight is a finite number
	return base64.RawURLEncoding.EncodeToString(plain)
}

func (p Paging) after(of string) (c cursor, err error) {
	if p.Cursor == "" {
		return cursor{Of: of}, nil
	}
	plain, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	if err != nil || json.Unmarshal(plain, &c) != nil || c.Of != of {
		return cursor{}, huma.Error422UnprocessableEntity("That is no cursor of this list in this order. Send the next of its last page, or none.")
	}
	return c, nil
}

// paged loads one row more than a page holds, to know whether another follows.
func paged[Row, T any](p Paging, of string, load func(after, most int64) ([]Row, error), show func(Row) (id int64, item T)) (*reply[Page[T]], error) {
	at, err := p.after(of)
	if err != nil {
		return nil, err
	}
	rows, err := load(at.ID, int64(p.Limit)+1)
	var page Page[T]
	for i, row := range rows {
		if i == int(p.Limit) {
			page.Next = at.String()
			break
		}
		var item T
		at.ID, item = show(row)
		page.Items = append(page.Items, item)
	}
	return answer(page, err)
}

func listed[Row, T any](rows []Row, err error, show func(Row) T) (*reply[list[T]], error) {
	return answer(list[T]{each(rows, show)}, err)
}

func each[Row, T any](rows []Row, show func(Row) T) []T {
	items := make([]T, len(rows))
	for i, row := range rows {
		items[i] = show(row)
	}
	return items
}
