package infer

import (
	"hash/maphash"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/ingest"
)

const (
	mostColumns = 500
	keyRows     = 100_000   // rows that are compared to find a key
	keyValues   = 3_000_000 // values of those rows, which bounds the memory of a wide file
	// longestValue is how many bytes of a value are examined. A longer value needs a (max) type in any case.
	longestValue = 8192
)

// sample is what the deliveries hold for the proposed columns.
type sample struct {
	columns []*sampledColumn
	starts  []int // the index of each delivery's first hash
}

// sampledColumn adds to a column's profile the hashes of its first values in each delivery.
type sampledColumn struct {
	*column
	*profile
	drafted      *model.Column // how a table's draft reads it
	hashes       []uint64
	room         int      // for hashes of the current delivery
	isCut        bool     // a delivery had more rows than that
	isUnreadable bool     // a field was no single value
	isUnpadded   bool     // a fixed-width line ended inside it
	types        []string // those that Parquet files declare

	// Of a column that is found by its header:
	keys   []string // of that and of its aliases
	number int      // among the columns of a file that have this header
	files  int      // that have it
}

func (s *sample) addColumn(c *column, p *profile) *sampledColumn {
	s.columns = append(s.columns, &sampledColumn{column: c, profile: p})
	return s.columns[len(s.columns)-1]
}

func (s *sample) startDelivery(deliveries int) {
	s.starts = append(s.starts, s.hashedRows())
	for _, c := range s.columns {
		c.room = max(2, min(keyRows, keyValues/len(s.columns))/deliveries)
	}
}

func (s *sample) hashedRows() int {
	if len(s.columns) == 0 {
		return 0
	}
	return len(s.columns[0].hashes)
}

// rowsOf gives the range of a delivery's hashes.
func (s *sample) rowsOf(delivery int) (from, to int) {
	if delivery+1 < len(s.starts) {
		return s.starts[delivery], s.starts[delivery+1]
	}
	return s.starts[delivery], s.hashedRows()
}

var seed = maphash.MakeSeed()

func hashOf(text string) uint64 {
	if text = strings.TrimSpace(text); !isMixedID(text) {
		text = strings.ToLower(text)
	}
	return maphash.String(seed, text)
}

func (c *sampledColumn) add(f ingest.Field) {
	if f.Shown != "" {
		f = ingest.Field{Text: f.Shown}
	}
	f.Text = clip(f.Text)
	if c.room > 0 {
		c.hashes = append(c.hashes, hashOf(f.Text))
		c.room--
	} else {
		c.isCut = true
	}
	c.profile.add(f)
}

func clip(text string) string {
	if len(text) <= longestValue {
		return text
	}
	return strings.Clone(strings.ToValidUTF8(text[:longestValue], ""))
}
