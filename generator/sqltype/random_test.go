package sqltype

import (
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/etlgen/etlgen/generator/tsql"
)

var (
	numbers = []string{"0", "7", "-12", "255", "32767", "2147483647", "-9223372036854775808", "1234,56", "1234.56", "-0.5", "999.995",
		"1.234", "1.234,56", "12.345.678,90", "-1,234.56", "-1 234 567,5", "1'234", "1_234_567", "214748.3647",
		"1.5e10", "-1.25E-07", "3.1e+012", "-1,25E-7"}
	moments = []string{"2024-02-29", "20240218", "28.02.2023", "1.2.2024", "31.12.9999 23:59:59", "0001-01-01T00:00:00Z", "1753-01-01 00:00",
		"2079-06-06 23:59:00", "2024-02-18T00:00:00", "2024-02-18T10:11:12.123", "2024-10-30 19:50:59.997Z", "20240218T101112",
		"2024-02-18T10:11:12+01:00", "2024-02-18 10:11:12.120 -09:30", "9999-12-31T09:59:59-0100"}
	amounts = []string{"310,50-", "7.25-", "(33.10)", "(1.234,56)", "$20.00", "$(7.25)", "($1,310.40)", "-$5", "$-5", "US$ 12",
		"1.5%", "-1.5 %",
		"-1.400,00 €", "12,99\u00a0€", "5 €-", "5- EUR", "(5 EUR)", "0001250", "1200", "-5", "1.5e3-"}
	counts = []string{"1708252215", "1708214400", "1708252215250", "1708252215.25", "-86400", "0", "253402300799", "-6847804800",
		"45340", "45340.4376736111", "45340,5", "61", "2958465", "2024-02-18T10:11:12Z"}
	months = []string{"18 February 2024", "1 Mai 2024", "3 MÄRZ 2024", "30 september 2024 10:11", "24 Juni 2024", "9 Dec 2024",
		"31 August 2024"}
	clocks = []string{"10:11", "23:59:59", "8:05:09", "00:00:00.120", "19:50:59.5Z"}
	words  = []string{"1", "0", "ja", "Nein", "TRUE", "off", "x", "abcde", "Größe"}
	guids  = []string{"0E984725-C51C-4BF4-9960-E1C80E27ABA0", "{0e984725-c51c-4bf4-9960-e1c80e27aba0}"}
	hexes  = []string{"0x00FF", "ab", "0X01020304"}

	noise = strings.Split("0|0|1|2|3|4|5|6|9|-|+|.|,|:| |T|Z|e|E|x|a|F|{|}|%|_|[|]|^|'|/|(|)|$|€|"+
		"\t|\n|\u00a0|²|٣|５|ä|ß|東|😀|\u200b|\u0301|\x01", "|")
)

// mutate makes a near miss: up to three characters are put in, taken out or replaced.
func mutate(random *rand.Rand, seed string, alphabet []string) string {
	pieces := strings.Split(seed, "")
	for range random.IntN(4) {
		at, piece := random.IntN(len(pieces)+1), alphabet[random.IntN(len(alphabet))]
		switch kind := random.IntN(100); {
		case kind == 0:
			pieces = slices.Insert(pieces, at, strings.Repeat(piece, []int{38, 90, 4001}[random.IntN(3)]))
		case kind < 30 || at == len(pieces):
			pieces = slices.Insert(pieces, at, piece)
		case kind < 50:
			pieces = slices.Delete(pieces, at, at+1)
		case kind < 70:
			pieces[at] = piece
		default:
			pieces[at] = strconv.Itoa(random.IntN(10))
		}
	}
	return strings.Join(pieces, "")
}

// TestRandomText compares the function with the reference, and the short form with the function.
// It takes ETLGEN_TEST_SEED for other and more texts.
func TestRandomText(t *testing.T) {
	b, alphabet, count := newBench(t), noise, 400
	if b.sqlServer { // PostgreSQL cannot store NUL.
		alphabet = append(slices.Clone(noise), "\x00")
	}
	seed, _ := strconv.ParseUint(os.Getenv("ETLGEN_TEST_SEED"), 10, 64)
	if seed != 0 {
		count *= 10
	}
	for settings, seeds := range map[string][]string{
		"tinyint": numbers, "smallint; round": numbers, "int": numbers, "bigint; decimal=,; thousands=.": numbers,
		"decimal(5,2)": numbers, "decimal(12,2); decimal=,; thousands=.": numbers, "decimal(38,30); thousands=,": numbers,
		"numeric(6,0); decimal=,; round": numbers, "money; thousands=,": numbers, "smallmoney": numbers,
		"int; thousands='": numbers, "decimal(9,1); decimal=,; thousands= ": numbers, "bigint; thousands=_": numbers,
		"float": numbers, "float; decimal=,; thousands=.": numbers,
		"date; format=dd.MM.yyyy": moments, "datetime; format=dd.MM.yyyy": moments, "smalldatetime": moments,
		"datetime2(0)": moments, "datetime2(6)": moments, "datetimeoffset(3)": moments, "time(3)": clocks,
		"decimal(12,2); decimal=,; thousands=.; trailing; symbols=€ EUR": amounts, "money; thousands=,; brackets; symbols=$ US$": amounts,
		"decimal(7,4); implied=2; symbols=%; trailing; brackets": amounts, "int; implied=2; trailing": amounts,
		"decimal(9,2); implied=2": amounts, "float; implied=3; trailing; brackets; symbols=EUR %": amounts,
		"datetime2(3); format=unix": counts, "datetimeoffset(3); format=unix_ms": counts, "datetime2(3); format=excel": counts,
		"date; format=excel": counts, "datetime2(0); format=d MMMM yyyy": months, "date": moments,
		"bit": words, "nvarchar(5)": words, "uniqueidentifier": guids, "varbinary(4)": hexes,
	} {
		t.Run(settings, func(t *testing.T) {
			r, g, random := reading(settings), &caseGroup{settings: settings}, rand.New(rand.NewPCG(seed, 1))
			for range count {
				text := mutate(random, seeds[random.IntN(len(seeds))], alphabet)
				want := reference(r, text)
				if strings.HasSuffix(want, "!length") && strings.Contains(text, "😀") {
					continue // The engines cut such text differently; TestOverlongTextWithEmoji has it.
				}
				g.texts, g.want = append(g.texts, text), append(g.want, want)
			}
			if !slices.ContainsFunc(g.want, func(want string) bool { return !strings.Contains(want, "NULL") }) {
				t.Fatal("no text converts")
			}
			b.expect(t, g)
		})
	}
}

func TestOverlongTextWithEmoji(t *testing.T) {
	b := newBench(t)
	texts := []string{"😀😀", "ab😀", "a😀bc", strings.Repeat("😀", 3000)}
	for _, name := range []string{"nvarchar(3)", "nchar(3)", "varchar(1)", "char(1)"} {
		for i, got := range b.read(t, Reading{Type: tsql.MustType(name), Trim: true}, b.deliver(t, texts)) {
			if !strings.Contains(got, "!length") {
				t.Errorf("%s: %.20q gives %q", name, texts[i], got)
			}
		}
	}
}
