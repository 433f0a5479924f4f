package sqltype

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

type caseGroup struct {
	settings    string
	texts, want []string
}

func readCases(t *testing.T) []*caseGroup {
	t.Helper()
	file, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	var groups []*caseGroup
	visible := strings.NewReplacer("·", " ", "∅", "")
	for line := range strings.Lines(string(file)) {
		switch line = strings.TrimRight(line, "\r\n"); {
		case strings.HasPrefix(line, "["):
			groups = append(groups, &caseGroup{settings: line[1 : len(line)-1]})
		case strings.HasPrefix(line, `"`):
			quoted, err := strconv.QuotedPrefix(line)
			if err != nil {
				t.Fatal(line, err)
			}
			text, _ := strconv.Unquote(quoted)
			want := refused
			if line != quoted {
				want = visible.Replace(line[len(quoted)+1:])
			}
			g := groups[len(groups)-1]
			g.texts, g.want = append(g.texts, text), append(g.want, want)
		}
	}
	return groups
}

func (b *bench) expect(t *testing.T, g *caseGroup) {
	t.Helper()
	got := b.read(t, reading(g.settings), b.deliver(t, g.texts))
	if len(got) != len(g.want) {
		t.Fatalf("%s: %d rows for %d texts", g.settings, len(got), len(g.want))
	}
	failures := 0
	for i, want := range g.want {
		if got[i] != want && failures < 8 {
			failures++
			t.Errorf("%s: %.80q gives %.80q, want %.80q", g.settings, g.texts[i], got[i], want)
		}
	}
}

// expectCases also sends each text with a blank before and after it, which takes it off the short form.
func (b *bench) expectCases(t *testing.T) {
	for _, g := range readCases(t) {
		if reading(g.settings).Trim {
			for i, text := range g.texts {
				g.texts, g.want = append(g.texts, " "+text, text+" "), append(g.want, g.want[i], g.want[i])
			}
		}
		t.Run(g.settings, func(t *testing.T) { b.expect(t, g) })
	}
}

func TestCases(t *testing.T) { newBench(t).expectCases(t) }

// That the short form agrees with the function, which every case checks, would hold as well if it took nothing.
func TestShortFormTakesTheCommonSpelling(t *testing.T) {
	b := newBench(t)
	for settings, texts := range map[string][]string{
		"int": {"0", "-2147483648"}, "bit": {"TRUE", "n"}, "money": {"-1.2345"}, "float; decimal=,": {"-1,5"},
		"decimal(12,2); decimal=,; thousands=.": {"5", "-1234,5", "1.234.567,89"}, "decimal(9,2); implied=2": {"0001250"},
		"date": {"2024-02-18"}, "date; format=dd.MM.yyyy": {"18.02.2024"}, "datetime; format=dd.MM.yyyy": {"18.02.2024 10:11:12"},
		"time(3)": {"10:11:12", "10:11:12.500"}, "datetime2(3)": {"2024-02-18 10:11:12", "2024-02-18T10:11:12.500Z"},
		"smalldatetime": {"2024-02-18T10:11:00"}, "datetimeoffset(0)": {"2024-02-18T10:11:12+01:00", "2024-02-18T10:11:12Z"},
		"uniqueidentifier": {"0e984725-c51c-4bf4-9960-e1c80e27aba0"}, "varbinary(2)": {"0x00FF"},
	} {
		typed := b.typed(t, reading(settings), b.deliver(t, texts))
		if missed := b.run(t, "SELECT Raw FROM %s WHERE Short IS NULL", typed); len(missed) > 0 {
			t.Errorf("%s misses %q", settings, missed)
		}
	}
}

func TestCasesUnderGermanLogin(t *testing.T) {
	b := newBench(t)
	b.RequireSQLServer(t) // Babelfish has no other language.
	b.run(t, "SET LANGUAGE German; SET DATEFORMAT dmy")
	b.expectCases(t)
}

func TestCasesInCaseSensitiveDatabase(t *testing.T) {
	testdb.New(t).RequireSQLServer(t)
	benchOn(t, testdb.NewCollated(t, "Latin1_General_100_CS_AS_SC")).expectCases(t)
}

func TestVarcharReportsLostCharacters(t *testing.T) {
	testdb.New(t).RequireSQLServer(t)
	benchOn(t, testdb.NewCollated(t, "Latin1_General_CI_AS")).expect(t, &caseGroup{"varchar(3)",
		[]string{"東京", "Ā", "€", "?", "東京都庁"},
		[]string{"?? !characters", "A !characters", "€", "?", "??? !length !characters"}})
	benchOn(t, testdb.NewCollated(t, "Cyrillic_General_CI_AS")).expect(t, &caseGroup{"varchar(3)",
		[]string{"Мир", "ä"}, []string{"Мир", "a !characters"}})
}

// SQL Server's own casts make 0 or 1900-01-01 of blank text, and raise an error on more than 4,000 characters.
func TestBlankAndOverlongText(t *testing.T) {
	b := newBench(t)
	long := strings.Repeat("1", 4001)
	const types = "int tinyint decimal(5,2) money float bit date time datetime datetimeoffset uniqueidentifier varbinary(10)"
	for _, name := range strings.Fields(types) {
		b.expect(t, &caseGroup{name,
			[]string{"", " ", strings.Repeat(" ", 5000), long, "1" + strings.Repeat(" ", 5000) + "x"},
			[]string{"NULL", "NULL", "NULL", refused, refused}})
	}
	b.expect(t, &caseGroup{"int", []string{strings.Repeat(" ", 5000) + "7"}, []string{"7"}})
	b.expect(t, &caseGroup{"nvarchar(max)", []string{" " + long}, []string{long}})
	b.expect(t, &caseGroup{"nvarchar(4000)", []string{long}, []string{long[1:] + " !length"}})
	b.expect(t, &caseGroup{"varchar(8000)", []string{long + long}, []string{(long + long)[2:] + " !length"}})
	b.expect(t, &caseGroup{"varbinary(max)", []string{long + long + long + long}, []string{"0x" + long + long + long + long}})
}
