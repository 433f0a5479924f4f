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
	declare() declared
}

// declared is what a reading makes of the values. It has no type if they are not enough evidence.
type declared struct {
	sqlType  string
	settings []setting
	note     string // says what is stored otherwise than the text says
	// A convention, such as the decimal comma, which the other columns probably share.
	topic, choice string
}

func (d declared) String() string {
	return inline(append([]setting{{key: "type", value: quote(d.sqlType)}}, d.settings...))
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
	for _, r := range append(readings, &timesOfDay{}, guids, hexValues) {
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

func (t *booleans) declare() (d declared) {
	// 0 and 1 are as likely to be quantities, and a lone N or X to be a code.
	if t.sure || t.values[0] && t.values[1] && t.word != "" {
		d.sqlType = "bit"
	}
	if t.word != "" {
		d.note = fmt.Sprintf("Words such as %q are stored as 1 or 0.", t.word)
	}
	return d
}

// shaped reads the values that match a pattern as one type.
type shaped struct {
	pattern *regexp.Regexp
	sqlType string
}

var (
	guids = shaped{regexp.MustCompile(`^(\{` + guidPattern + `}|` + guidPattern + `)$`), "uniqueidentifier"}
	// Without 0x, hexadecimal digits are more likely a code.
	hexValues = shaped{regexp.MustCompile(`^0x(?:[[:xdigit:]]{2})+$`), "varbinary(max)"}
)

const guidPattern = `[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`

func (s shaped) add(f ingest.Field) bool { return s.pattern.MatchString(f.Text) }
func (s shaped) declare() declared       { return declared{sqlType: s.sqlType} }
