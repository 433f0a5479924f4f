package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/ingest"
)

// Markers for a missing value. The doubtful ones may be real text, such as NA for Namibia or the surname Null.
var (
	sureMarkers     = []string{"NULL", "(null)", `\N`, "#N/A", "#NV"}
	doubtfulMarkers = []string{"null", "Null", "NA", "N/A", "n/a", "n.a.", "k.A.", "NaN", "None", "-", "--", "\u2013", ".", "?"}
)

var nanoseconds = regexp.MustCompile(`\.\d{8}`)

// reading is one way to interpret a column's values. It keeps track of what it has seen.
type reading interface {
	// add takes a value if it fits.
	add(f ingest.Field) bool
	// declare returns the type and the settings, or no type if the values are not enough evidence.
	declare() (sqlType string, settings []setting)
}

// changing is a reading that may store something else than the text says.
type changing interface {
	// change says what, or is empty.
	change() string
}

type candidate struct {
	reading
	misses    int
	firstMiss string
}

// profile summarizes the values of one column in constant memory.
type profile struct {
	values         int // neither blank nor a marker
	example        string
	longest        int
	failures       []string // such as #DIV/0! or NaN
	nulls          []string // the markers and failures that become NULL
	isPadded       bool
	hasNanoseconds bool
	ids
	markers    []string
	candidates []*candidate
	incomplete bool
}

// newProfile lists the readings from the most to the least specific. Numbers in documents always use a decimal point.
func newProfile(isDocument bool) *profile {
	p := &profile{}
	readings := []reading{&booleans{}}
	for _, n := range numberSpellings {
		if !isDocument || n.decimal == "." && n.thousands == "" {
			readings = append(readings, &n)
		}
	}
	for _, m := range dateSpellings {
		readings = append(readings, &m)
	}
	for _, r := range append(readings, &timesOfDay{}, wrappedTimes{}, guids{}, hexValues{}) {
		p.candidates = append(p.candidates, &candidate{reading: r})
	}
	return p
}

func (p *profile) add(f ingest.Field) {
	delivered := f.Text
	f.Text = strings.Trim(f.Text, sqltype.Blanks)
	if f.Kind == ingest.Failed && len(p.failures) < 20 && !slices.Contains(p.failures, f.Text) {
		p.failures = append(p.failures, strings.Clone(f.Text))
	}
	isMarker := slices.Contains(sureMarkers, f.Text) || slices.Contains(doubtfulMarkers, f.Text)
	if isMarker && !slices.Contains(p.markers, f.Text) {
		p.markers = append(p.markers, f.Text)
	}
	if f.Text == "" || f.Kind >= ingest.Failed || slices.Contains(sureMarkers, f.Text) {
		p.incomplete = true
		return
	}
	p.longest, p.isPadded = max(p.longest, tsql.Length(f.Text)), p.isPadded || delivered != f.Text
	p.ids.add(f.Text)
	p.hasNanoseconds = p.hasNanoseconds || f.Kind == ingest.DateTime && nanoseconds.MatchString(f.Text)
	if isMarker {
		return
	}
	if p.values++; p.example == "" || !strings.ContainsAny(p.example, ".,") && strings.ContainsAny(f.Text, ".,") {
		p.example = strings.Clone(f.Text)
	}
	p.candidates = slices.DeleteFunc(p.candidates, func(c *candidate) bool {
		if !c.add(f) {
			if c.misses++; c.misses == 1 {
				c.firstMiss = strings.Clone(f.Text)
			}
		}
		return c.misses > 20 && 2*c.misses > p.values
	})
}

// booleans reads values as bit.
type booleans struct {
	word   string // one that is neither a digit, true nor false
	sure   bool
	values [2]bool
}

func (t *booleans) add(f ingest.Field) bool {
	word := strings.ToLower(f.Text)
	value, known := sqltype.DefaultTruth(word)
	switch {
	case !known:
		return false
	case word == "true" || word == "false":
		t.sure = true
	case !isDigits(word):
		t.word = strings.Clone(f.Text)
	}
	t.values[0], t.values[1] = t.values[0] || !value, t.values[1] || value
	return true
}

func (t *booleans) declare() (string, []setting) {
	// 0 and 1 are as likely to be quantities, and a lone N or X to be a code.
	if t.sure || t.values[0] && t.values[1] && t.word != "" {
		return "bit", nil
	}
	return "", nil
}

func (t *booleans) change() string {
	if t.word == "" {
		return ""
	}
	return fmt.Sprintf("Words such as %q are stored as 1 or 0.", t.word)
}

var hexadecimal = regexp.MustCompile(`^0x(?:[[:xdigit:]]{2})+$`)

// hexValues reads values as varbinary. Without 0x, hexadecimal digits are more likely a code.
type hexValues struct{}

func (hexValues) add(f ingest.Field) bool      { return hexadecimal.MatchString(f.Text) }
func (hexValues) declare() (string, []setting) { return "varbinary(max)", nil }

// guids reads values as uniqueidentifier.
type guids struct{}

var guidType = tsql.MustType("uniqueidentifier")

func (guids) add(f ingest.Field) bool {
	_, err := sqltype.Constant(guidType, f.Text)
	return err == nil
}

func (guids) declare() (string, []setting) { return guidType.String(), nil }
