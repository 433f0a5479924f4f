package inbox

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/delivery"
)

const dated, plain, set = "s_{yyyyMMdd}*", "*", "a_{yyyyMMdd} b_{yyyyMMdd} c_{yyyyMMdd}?"

const lake = "{yyyyMMdd}/**/*"

func march(day int) time.Time { return time.Date(2024, 3, day, 0, 0, 0, 0, time.UTC) }

// file reads NAME or NAME=CONTENT.
func file(text string) delivery.File {
	name, content, _ := strings.Cut(text, "=")
	return delivery.File{Name: name, Hash: []byte("#" + content), Size: int64(len(content)), Modified: march(1)}
}

// source describes a set on 20 March, with a source for each pattern. A pattern that ends in ? is that of an optional source.
// The entries of a list have commas between them.
// A line of its ledger is STATE FILE[+FILE] [DAY] [late|delta|fix|held|unread] [jobN].
func source(t *testing.T, patterns, files string, ledger ...string) Set {
	t.Helper()
	s := Set{Set: &model.Set{ID: patterns}, Folder: Folder{}, Now: march(20), ReadUpTo: 1000}
	for i, text := range strings.Fields(patterns) {
		member := &model.Table{Entity: model.Entity{Kind: model.SourceKind, Name: strconv.Itoa(i)}}
		text, member.IsOptional = strings.CutSuffix(text, "?")
		var err error
		member.Arrival.Files, err = model.ParseFilePattern(strings.Split(text, ",")...)
		require.NoError(t, err)
		s.Members = append(s.Members, member)
	}
	for text := range strings.FieldsSeq(files) {
		f := file(text)
		s.Folder[strings.ToLower(f.Name)] = append(s.Folder[strings.ToLower(f.Name)], &f)
	}
	for i, line := range ledger {
		words := strings.Fields(line)
		has := func(word string) bool { return slices.Contains(words[2:], word) }
		r := delivery.LedgerRow{
			ID: int64(i + 1), JobID: int64(i + 1), State: words[0], IsFull: !has("delta") && !has("fix"), IsCorrection: has("fix"),
			IsLate: has("late"), HoldsDeletes: has("held"), WasLoaded: !has("late") && (words[0] == "processed" || words[0] == "requeued"),
		}
		for text := range strings.SplitSeq(words[1], "+") {
			r.Files = append(r.Files, file(text))
		}
		r.Source = s.Members[max(0, slices.IndexFunc(s.Members, func(m *model.Table) bool { return m.Arrival.Files.Matches(r.Name()) }))]
		r.At, _ = r.Source.Arrival.Files.Date(r.Name())
		r.HasOwnDate = !r.At.IsZero()
		for _, word := range words[2:] {
			if number, err := strconv.Atoi(strings.TrimPrefix(word, "job")); err == nil && word[0] == 'j' {
				r.JobID = int64(number)
			} else if err == nil {
				r.At = march(number)
			}
		}
		if r.DatedAt = r.At; has("unread") {
			s.ReadUpTo = 0
		}
		s.Ledger = append(s.Ledger, r)
	}
	return s
}

// inParts sets parts, and ready unless it is empty.
func inParts(s Set, ready string) Set {
	for _, member := range s.Members {
		member.Arrival.Parts = true
		member.Arrival.Ready, _ = model.ParseFilePattern(ready)
	}
	return s
}

// spell writes each arrival as its files or "run", then @DAY if it has a date, and ! if --accept applies to it.
func spell(queue []Arrival) string {
	var words []string
	for _, a := range queue {
		word := strings.Join(a.Names(), "+")
		if a.Correction != nil {
			word = "fix"
		} else if word == "" {
			word = "run"
		}
		if !a.At.IsZero() {
			word += fmt.Sprint("@", a.At.Day())
		}
		if a.Accept || a.MayAccept {
			word += "!"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestQueue(t *testing.T) {
	for name, c := range map[string]struct {
		source Set
		accept bool
		want   string
	}{
		"zero is the first number": {source: source(t, plain, "part-00002 part-00000 part-00001"), want: "part-00000 part-00001 part-00002"},
		"hours":                    {source: source(t, plain, "h_7_12 h_7_00 h_7_06"), want: "h_7_00 h_7_06 h_7_12"},
		"one follows zero":         {source: source(t, plain, "n_0 n_1", "processed n_0 1"), want: "n_1"},
		"numbers and case":         {source: source(t, plain, "P10 p2"), want: "p2 P10"},
		"dates before names":       {source: source(t, "*_{ddMMyyyy}", "a_02032024 b_01032024"), want: "b_01032024@1 a_02032024@2"},
		"taken in any state":       {source: source(t, plain, "a b c", "undone a", "discarded b", "superseded c")},
		"taken in another case":    {source: source(t, plain, "A", "processed a 1")},
		"taken together":           {source: source(t, plain, "a b c", "processed a+b 1"), want: "c"},
		"old content again":        {source: source(t, plain, "a=1", "processed a=1 1", "processed a=2 2"), want: "a"},
		"pending keeps its day": {
			source: source(t, dated, "s_20240303 s_20240304", "pending s_20240303"), want: "run@3 s_20240304@4",
		},
		"readers were interrupted": {
			source: source(t, dated, "s_20240303 s_20240304", "processed s_20240303 unread"), want: "run@3 s_20240304@4",
		},
		"refused may be superseded": {source: source(t, plain, "a b", "refused a"), want: "b"},
		"accept takes the refused":  {source: source(t, plain, "a b", "refused a"), accept: true, want: "run! b"},
		"accept takes one file":     {source: source(t, plain, "a b"), accept: true, want: "a! b"},
		"held without accept":       {source: source(t, plain, "a", "processed a 1 held")},
		"held with accept":          {source: source(t, plain, "a b", "processed a 1 held"), accept: true, want: "a! b"},
		"held scopes keep their dates": {
			source: source(t, dated, "s_20240301e s_20240302w", "processed s_20240301e held", "processed s_20240302w held"),
			accept: true, want: "s_20240301e@1! s_20240302w@2!",
		},
		"held, and corrected since": {source: source(t, plain, "a", "processed a 1 held", "processed fix 1 delta"), accept: true},
		"late before requeued": {
			source: source(t, dated, "s_20240302 s_20240303 s_20240304", "requeued s_20240303"),
			want:   "s_20240302@2 s_20240303@3 s_20240304@4",
		},
		"late by name takes the next date": {source: source(t, plain, "a b c d", "processed a 1", "requeued c 5"), want: "b@5 c@5 d"},
		"changed replaces requeued":        {source: source(t, plain, "a=2 b", "requeued a=1 1", "requeued b 2"), want: "a@1 b@2"},
		"a correction follows its delivery": {
			source: source(t, dated, "s_20240302 s_20240303 s_20240304", "requeued s_20240303", "requeued x fix", "requeued s_20240304"),
			want:   "s_20240302@2 s_20240303@3 fix@3 s_20240304@4",
		},
		"a late file that was refused": {
			source: source(t, dated, "s_20240302 s_20240303", "requeued s_20240303", "requeued s_20240302 late"),
			accept: true, want: "s_20240302@2! s_20240303@3",
		},
		"a set waits for its files": {
			source: source(t, set, "a_20240301 b_20240301 c_20240301 a_20240302 b_20240302 a_20240303 a_20240304 b_20240304"),
			want:   "a_20240301+b_20240301+c_20240301@1 a_20240302+b_20240302@2",
		},
		"one file of a set comes again": {
			source: source(t, set, "a_20240301 b_20240301=2", "processed a_20240301", "processed b_20240301=1"),
			want:   "a_20240301+b_20240301@1",
		},
		"a set without dates": {source: source(t, "a* b*", "a1 a2 a3 b1 b2"), want: "a1+b1 a2+b2"},
		"a requeued set": {
			source: source(t, set, "a_20240302 b_20240302", "requeued a_20240302", "requeued b_20240302"), want: "a_20240302+b_20240302@2",
		},
		"a list gives the order": {source: source(t, "LOAD*,2*", "2b 2a LOAD2 LOAD1"), want: "LOAD1 LOAD2 2a 2b"},
		"a list goes on":         {source: source(t, "LOAD*,2*", "2a LOAD1", "processed LOAD1 1"), want: "2a"},
		"dates before the list": {
			source: source(t, "z{yyyyMMdd},a{yyyyMMdd}", "a20240301 a20240302 z20240302"), want: "a20240301@1 z20240302@2 a20240302@2",
		},
		"parts of two dates": {
			source: inParts(source(t, lake, "20240301/x/p10 20240301/x/p2 20240301/_SUCCESS 20240302/p1"), ""),
			want:   "20240301/x/p2+20240301/x/p10@1 20240302/p1@2",
		},
		"all parts are taken": {source: inParts(source(t, lake, "20240301/a 20240301/b", "processed 20240301/a+20240301/b"), "")},
		"a part has left":     {source: inParts(source(t, lake, "20240301/a", "processed 20240301/a+20240301/b"), "")},
		"a later part": {
			source: inParts(source(t, lake, "20240301/a 20240301/b", "processed 20240301/b"), ""), want: "20240301/a+20240301/b@1",
		},
		"parts without a date": {source: inParts(source(t, plain, "a b", "processed b 1"), ""), want: "a+b"},
		"other parts replace the requeued": {
			source: inParts(source(t, lake, "20240301/new 20240302/a", "requeued 20240301/old", "requeued 20240302/a"), ""),
			want:   "20240301/new@1 20240302/a@2",
		},
		"later dates wait for a marker too": {
			source: inParts(source(t, lake, "_ok 20240301/_OK 20240301/x/a 20240302/a 20240303/a 20240303/_ok"), "_ok"), want: "20240301/x/a@1",
		},
		"each folder has its marker": {
			source: inParts(source(t, lake, "20240301/x/a 20240301/x/_ok 20240301/y/a"), "_ok"),
		},
		"a marker with a date is no part": {
			source: inParts(source(t, dated, "s_20240301a s_20240301.ok s_20240302a"), "s_{yyyyMMdd}.ok"), want: "s_20240301a@1",
		},
		"a set waits for its marker": {
			source: inParts(source(t, set, "a_20240301 b_20240301 ok_20240301 a_20240302 b_20240302"), "ok_{yyyyMMdd}"),
			want:   "a_20240301+b_20240301@1",
		},
		"sent twice comes once": {
			source: source(t, dated, "s_20240301=2", "requeued s_20240301=1", "requeued s_20240301=2"), want: "s_20240301@1",
		},
	} {
		queue, _, err := c.source.Queue(c.accept)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, spell(queue), name)
	}
}

func TestQueueRefuses(t *testing.T) {
	for want, s := range map[string]Set{
		"has no valid date":                source(t, dated, "s_20240231"),
		"sorts before b":                   source(t, plain, "a b", "processed b 1"),
		`write files = "t_{dd.MM.yyyy}"`:   source(t, "t_*", "t_30.11.2024 t_01.12.2024"),
		"which is no longer in the inbox":  source(t, plain, "", "requeued a 1"),
		"--as-of cannot apply to several ": source(t, plain, "a b"),
	} {
		s.AsOf = s.Now
		_, _, err := s.Queue(false)
		assert.ErrorContains(t, err, want)
	}
}

func TestAFutureFileWaitsAlone(t *testing.T) {
	queue, future, err := source(t, dated, "s_20600101 s_20240320 s_20240321").Queue(false)
	require.NoError(t, err)
	assert.Equal(t, "s_20240320@20", spell(queue))
	assert.Equal(t, []string{
		"s_20240321 is dated in the future, and waits in the inbox.", "s_20600101 is dated in the future, and waits in the inbox.",
	}, future)
}

func TestASecondFileOfADateMayBeAPart(t *testing.T) {
	s := source(t, dated, "s_20240301a s_20240301b s_20240302a")
	s.Members[0].Full = true
	queue, _, err := s.Queue(false)
	require.NoError(t, err)
	assert.Equal(t, []string{"", "s_20240301a", ""}, slice.Map(queue, func(a Arrival) string { return a.Follows }))
}

func TestListEntersOnlyFoldersThatMayMatch(t *testing.T) {
	dir := t.TempDir()
	files := fstest.MapFS{}
	for name := range strings.FieldsSeq("a ~$a old/b 20240301/x/c 20240301/x/.c.crc 20240301/_SUCCESS 20240301/_temporary/d") {
		files[name] = &fstest.MapFile{}
	}
	require.NoError(t, os.CopyFS(dir, files))
	folder, err := List(dir, source(t, lake, "").Members)
	require.NoError(t, err)
	assert.Equal(t, []string{"20240301/_success", "20240301/x/c", "a"}, slices.Sorted(maps.Keys(folder)))
}

func TestOrderOfArrival(t *testing.T) {
	s := source(t, plain, "a b z", "processed z 1")
	s.Members[0].Arrival.ByTime, s.Folder["a"][0].Modified = true, march(2)
	queue, _, err := s.Queue(false)
	require.NoError(t, err)
	assert.Equal(t, "b a", spell(queue))
}

func TestDays(t *testing.T) {
	queues := map[string][]Arrival{}
	for name, s := range map[string]Set{
		"A": source(t, dated, "s_20240301 s_20240303e s_20240303w"), "B": source(t, dated, "s_20240302 s_20240303"),
		"C": source(t, plain, "c1 c2 c3"), "D": source(t, plain, "d1 d2"),
	} {
		queues[name], _, _ = s.Queue(false)
	}
	var got []string
	for _, day := range Days(queues) {
		line := ""
		for _, name := range slices.Sorted(maps.Keys(day)) {
			line += name + ":" + spell(day[name]) + ";"
		}
		got = append(got, line)
	}
	assert.Equal(t, []string{
		"A:s_20240301@1;", "B:s_20240302@2;", "A:s_20240303e@3 s_20240303w@3;B:s_20240303@3;", "C:c1;", "C:c2;D:d1;", "C:c3;D:d2;",
	}, got)
	assert.Len(t, Days(nil), 1)
}

func TestOnlyChangedFilesAreRead(t *testing.T) {
	s := source(t, plain, "same touched=1 changed=22 new", "processed same", "processed touched=1", "processed changed=1")
	s.Folder["touched"][0].Modified = march(2)
	for _, want := range [][]string{{"changed", "touched"}, {"changed"}} {
		for _, files := range s.Folder {
			files[0].Hash = nil
		}
		var read []string
		touched, err := s.Folder.Recognize(s.Ledger, func(name string) ([]byte, error) {
			read = append(read, name)
			return map[string][]byte{"touched": []byte("#1"), "changed": []byte("#22")}[name], nil
		})
		require.NoError(t, err)
		assert.Equal(t, want, read)
		assert.Len(t, touched, len(want)-1)
		fresh, _, _ := s.newFiles()
		assert.Equal(t, "changed new", spell(fresh))
	}
}

func TestReplay(t *testing.T) {
	const other = "o_{yyyyMMdd}"
	for name, c := range map[string]struct {
		sources []Set
		want    string
	}{
		"nothing is late":  {[]Set{source(t, dated, "s_20240301 s_20240302", "processed s_20240301")}, ""},
		"the same date":    {[]Set{source(t, dated, "s_20240301a s_20240301b", "processed s_20240301a")}, ""},
		"one name for all": {[]Set{source(t, plain, "a=2", "processed a=1 1")}, ""},
		"connected, the newest job first": {[]Set{
			source(t, dated, "s_20240302 s_20240303", "processed s_20240301 job1", "processed s_20240303 job4"),
			source(t, other, "o_20240302 o_20240303", "processed o_20240301 job2", "processed o_20240302 job3", "processed o_20240303 job5"),
		}, "o_20240303 s_20240303 o_20240302"},
		"late only for another source": {[]Set{
			source(t, dated, "s_20240302", "processed s_20240301"), source(t, other, "o_20240303", "processed o_20240303"),
		}, "o_20240303"},
		"refused and superseded": {[]Set{source(t, dated, "s_20240301 s_20240302 s_20240303",
			"processed s_20240303", "superseded s_20240301 late", "refused s_20240302 late")}, "s_20240302 s_20240301 s_20240303"},
		"corrected under its old name": {[]Set{source(t, dated, "s_20240301=2", "processed s_20240301=1 delta")}, "s_20240301"},
		"by name":                      {[]Set{source(t, plain, "a b c d", "processed a 1", "processed c 2", "processed d 3")}, "d c"},
		"a file is gone":               {[]Set{source(t, dated, "s_20240301", "processed s_20240302")}, "s_20240302 would have to be"},
		"a late part": {[]Set{
			inParts(source(t, lake, "20240301/a 20240301/b 20240302/a", "processed 20240301/b", "processed 20240302/a"), ""),
		}, "20240302/a 20240301/b"},
		"parts under new names": {[]Set{inParts(source(t, lake, "20240301/new", "processed 20240301/old"), "")}, "20240301/old"},
		"a correction needs no file": {[]Set{
			source(t, dated, "s_20240301 s_20240302", "processed s_20240302", "processed x fix"),
		}, "x s_20240302"},
		"an overwritten file": {[]Set{
			source(t, dated, "s_20240301 s_20240302", "processed s_20240302"), source(t, "c", "c=2", "processed c=1 3", "processed c=2 4"),
		}, "c would have to be"},
	} {
		plan, err := PlanReplay(c.sources)
		if strings.HasSuffix(c.want, "to be") {
			assert.ErrorContains(t, err, c.want, name)
			continue
		}
		require.NoError(t, err, name)
		var names []string
		for _, r := range plan.Requeue {
			names = append(names, r.Name())
		}
		assert.Equal(t, c.want, strings.Join(names, " "), name)
	}
}
