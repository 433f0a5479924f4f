package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

var keyName = regexp.MustCompile(`(?i:(^|_)(id|no|nr|key|code|number|nummer))$|\p{Ll}(ID|Id|No|Nr|Key|Code|Number|nummer|nr)$`)

const (
	keyColumns = 3 // the most that a proposed key has
	// combinedColumns is how many of the leading columns are tried in pairs and triples.
	combinedColumns = 8
)

// key is a candidate for the business key.
type key []*sampledColumn

// rowKey is the hashes of a key's values in one row.
type rowKey [keyColumns]uint64

func (k key) of(row int) (values rowKey) {
	for i, c := range k {
		values[i] = c.hashes[row]
	}
	return values
}

// canBeKey leaves out amounts, long texts, and the times of a log, which are unique only by chance.
func canBeKey(c *sampledColumn) bool {
	t := tsql.MustType(c.sqlType)
	switch t.Family() {
	case tsql.Float, tsql.Time, tsql.DateTime, tsql.DateTimeOffset:
		return false
	case tsql.Decimal:
		return !c.incomplete && keyName.MatchString(c.name)
	}
	takesDefault := t.IsText() && c.values > 0 && c.nulls == nil
	return (!c.incomplete || takesDefault) && c.setting("optional") == "" && t.Length != tsql.Max && t.Length <= 255
}

func (c *sampledColumn) isConstant() bool {
	return len(c.hashes) > 1 && slices.Min(c.hashes) == slices.Max(c.hashes)
}

// findKey returns columns that are unique within each delivery, or nil. In a few rows any column may be unique by
// chance, so a key must be among the first columns or be named like a key.
func (s *sample) findKey() key {
	eligible := slice.Filter(s.columns, func(c *sampledColumn) bool { return canBeKey(c) && !s.isLineNumber(c) })
	isNamed := func(c *sampledColumn) bool { return keyName.MatchString(c.name) }
	varying := slice.Filter(s.columns, func(c *sampledColumn) bool { return !c.isConstant() || isNamed(c) })
	var leading []key
	for n := 1; n <= min(keyColumns, len(varying)) && slices.Contains(eligible, varying[n-1]); n++ {
		leading = append(leading, varying[:n])
	}
	candidates := slices.Concat(combinations(slice.Filter(eligible, isNamed)), leading)
	if len(leading) > 0 && isNamed(varying[0]) {
		candidates = slices.Concat(leading[:1], candidates, slice.Filter(combinations(eligible), func(k key) bool { return k[0] == varying[0] }))
	}
	k := slice.Find(candidates, func(k key) bool { return !k[0].incomplete && s.isUnique(k) })
	// Drop a middle column that adds nothing, such as the customer between an order number and a line number.
	if len(k) == keyColumns && s.isUnique(key{k[0], k[2]}) {
		return key{k[0], k[2]}
	}
	return k
}

// combinations lists keys of up to three columns, those that stay furthest to the left first.
func combinations(columns []*sampledColumn) []key {
	var keys []key
	for last, c := range columns {
		keys = append(keys, key{c})
		if last >= combinedColumns {
			continue
		}
		for _, before := range columns[:last] {
			keys = append(keys, key{before, c})
		}
		for i, middle := range columns[:last] {
			for _, first := range columns[:i] {
				keys = append(keys, key{first, middle, c})
			}
		}
	}
	return keys
}

// index maps the keys of a delivery to their rows. It is nil if a key occurs twice.
func (s *sample) index(k key, delivery int) map[rowKey]int {
	rows := map[rowKey]int{}
	for row, end := s.rowsOf(delivery); row < end; row++ {
		if _, seen := rows[k.of(row)]; seen {
			return nil
		}
		rows[k.of(row)] = row
	}
	return rows
}

func (s *sample) isUnique(k key) bool {
	for delivery := range s.starts {
		if s.index(k, delivery) == nil {
			return false
		}
	}
	return true
}

// recurrences pairs the rows of each delivery with those of the one before it that have the same key.
func (s *sample) recurrences(k key) (pairs [][2]int) {
	var before map[rowKey]int
	for _, delivery := range s.filled() {
		for row, end := s.rowsOf(delivery); row < end; row++ {
			if earlier, recurs := before[k.of(row)]; recurs {
				pairs = append(pairs, [2]int{earlier, row})
			}
		}
		before = s.index(k, delivery)
	}
	return pairs
}

// filled lists the deliveries that have rows.
func (s *sample) filled() (deliveries []int) {
	for delivery := range s.starts {
		if from, to := s.rowsOf(delivery); from < to {
			deliveries = append(deliveries, delivery)
		}
	}
	return deliveries
}

// isLineNumber reports whether a column counts from 1 in each of several deliveries, while the rows that share a
// number have nothing else in common. As a key, it would make today's rows overwrite yesterday's.
func (s *sample) isLineNumber(c *sampledColumn) bool {
	for delivery := range s.starts {
		from, to := s.rowsOf(delivery)
		for row := from; row < to; row++ {
			if c.hashes[row] != hashOf(strconv.Itoa(1+row-from)) {
				return false
			}
		}
	}
	pairs := s.recurrences(key{c})
	return len(pairs) > 0 && !slices.ContainsFunc(s.columns, func(other *sampledColumn) bool {
		agreeing := 0
		for _, pair := range pairs {
			if other.hashes[pair[0]] == other.hashes[pair[1]] {
				agreeing++
			}
		}
		return other != c && 2*agreeing > len(pairs) && slices.Min(other.hashes) != slices.Max(other.hashes)
	})
}

var operationName = regexp.MustCompile(`(?i)^(op|operation|change_?type)$`)

// noteKeyDoubts points out what the sample cannot decide. It reports whether the rows look like a change feed.
func (s *sample) noteKeyDoubts(k key) (isFeed bool) {
	for i, c := range s.columns {
		if operationName.MatchString(c.name) && c.longest <= len("update_postimage") {
			c.note("If this says what happened to a row, declare changes = { operation = %q, delete = [...], order_by = ... } and the key.", c.name)
			c.note("Until then a delete is a row. If a delete has its key elsewhere, set aliases.")
			c.note(`If an initial load lacks this column, set a default, and list its files first, as in files = ["LOAD*", "2*"].`)
			isFeed = true
		}
		if k != nil && i < slices.Index(s.columns, k[0]) && c.isConstant() {
			c.note("All rows have the same value here. If other files have several, it may belong to the key.")
		}
	}
	return isFeed
}

// decideKey proposes the key and the kind of delivery.
func (p *Proposal) decideKey(s *sample) key {
	k := s.findKey()
	var names []string
	for _, c := range k {
		if names = append(names, c.name); tsql.MustType(c.sqlType).IsText() {
			c.guardKey()
		}
	}
	p.sample, p.key = s, k
	delivery := setting{"delivery", quote("full"), `a key that is missing from a file is deleted; write "delta" if files hold only changes`}
	keyNote := fmt.Sprintf("unique in the %d rows read; check that it is meant to be", s.hashedRows())
	if len(s.starts) > 1 {
		keyNote = fmt.Sprintf("unique within each of the %d deliveries; check that it is meant to be", len(s.starts))
	}
	isFeed := s.noteKeyDoubts(k)
	switch {
	case k == nil:
		delivery.value, delivery.note = quote("delta"), `write "full" if each file has all rows, or "append" and no key if each row is new`
		keyNote = "no unique key was found, so all values together identify a row; name a key if there is one"
	case isFeed:
		delivery.value, delivery.note = quote("delta"), "the rows look like changes"
	case len(s.filled()) > 1 && len(s.recurrences(k)) == 0:
		delivery.value, delivery.note = quote("delta"), "no file shares a key with the one before it, so they are not full exports"
	}
	p.settings = append([]setting{delivery, {"key", quoteList(names), keyNote}}, p.settings...)
	return k
}
