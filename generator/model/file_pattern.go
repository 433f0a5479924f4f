package model

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/etlgen/etlgen/generator/sqltype"
)

// FilePattern matches the names of a source's files, without regard to case, and reads the date in them.
// A name is a path within the inbox, with forward slashes. The zero pattern matches nothing.
type FilePattern struct {
	Text      string // of a list, its entries with commas between them
	FirstYear int    // from which yy counts; 0: the default
	entries   []nameShape
}

// nameShape is one entry of the list.
type nameShape struct {
	names, folders *regexp.Regexp
	date           sqltype.DateParser // has a field for each group of names
}

var patternPieces = regexp.MustCompile(`\\.|\[(?:\\.|[^]])+]|\{[^}]*}|\*\*/|.`)

const literalBrace = `; if the brace is part of the name, write it as \{`

// ParseFilePattern reads patterns such as stock_{yyyyMMdd}_*.csv and stock/{yyyy-MM-dd}/**/*.parquet.
func ParseFilePattern(texts ...string) (FilePattern, error) {
	p := FilePattern{Text: strings.Join(texts, ", ")}
	for i := 0; i < len(texts) && p.Text != ""; i++ {
		shape, err := parseNameShape(texts[i])
		if err != nil {
			return p, err
		}
		if p.entries = append(p.entries, shape); p.IsDated() != (shape.date != "") {
			return p, errors.New("all patterns of a list must have a date, or none; write * in place of the date")
		}
	}
	return p, nil
}

func parseNameShape(text string) (s nameShape, err error) {
	isOdd := func(step string) bool { return step == "" || step == "." || step == ".." }
	if _, err := path.Match(text, ""); err != nil || slices.ContainsFunc(strings.Split(text, "/"), isOdd) {
		return s, errors.New("must be a name or a path within the inbox; *, ? and **/ are wildcards")
	}
	const anyText = "[^/]*?"
	expression, folders := "", ""
	for _, piece := range patternPieces.FindAllString(text, -1) {
		switch {
		case piece == "*":
			expression += anyText
		case piece == "**/":
			expression += "(?:[^/]*/)*?"
		case piece == "?":
			expression += "[^/]"
		case piece == "{":
			return s, errors.New("the brace { is not closed" + literalBrace)
		case piece[0] == '[':
			expression += piece
		case piece[0] == '{':
			if !strings.ContainsAny(piece, "yMdHms") || strings.Contains(piece, "/") {
				return s, fmt.Errorf("%s is not a date such as {yyyyMMdd}"+literalBrace, piece)
			}
			if before, ok := strings.CutSuffix(expression, anyText); ok {
				expression = before + "(?:" + anyText + `[^/\d])??` // a date does not start in the middle of a number
			}
			fields, err := s.date.Add(piece[1 : len(piece)-1])
			if err != nil {
				return s, fmt.Errorf("%s is not allowed: use yyyy, MM, dd, HH, mm and ss once each, as in {yyyyMMdd}"+literalBrace, piece)
			}
			expression += fields
		default:
			expression += regexp.QuoteMeta(strings.TrimPrefix(piece, `\`))
		}
		if strings.HasSuffix(piece, "/") {
			folders += "|" + expression
		}
	}
	if strings.Trim("yMdHms"[:len(s.date)], string(s.date)) != "" {
		return s, errors.New("the date in braces skips a field: their order is year, month (MM), day, hour (HH), minute (mm)" + literalBrace)
	}
	if s.names, err = regexp.Compile("(?is)^" + expression + "$"); err == nil {
		s.folders, err = regexp.Compile("(?is)^(?:" + folders + ")$")
	}
	return s, err
}

// IsDated reports whether the names hold a date.
func (p FilePattern) IsDated() bool { return p.entries != nil && p.entries[0].date != "" }

// Index is the position of the first entry of the list that matches a name, or -1.
func (p FilePattern) Index(name string) int {
	return slices.IndexFunc(p.entries, func(s nameShape) bool { return s.names.MatchString(name) })
}

// Matches reports whether a file's name has the pattern's shape.
func (p FilePattern) Matches(name string) bool { return p.Index(name) >= 0 }

// Reaches reports whether a folder of the inbox may hold matching files.
func (p FilePattern) Reaches(folder string) bool {
	return slices.ContainsFunc(p.entries, func(s nameShape) bool { return s.folders.MatchString(folder + "/") })
}

var partitionedName = regexp.MustCompile(`(?:[^/]+=[^/]*/)*[^/]*$`)

// NameOf is the name that a file anywhere on the disk would have in an inbox: the shortest end of its path that matches.
// If none does, the name has only the folders such as region=north.
func (p FilePattern) NameOf(file string) string {
	file = filepath.ToSlash(filepath.Clean(file))
	for start := len(file) - 1; start >= 0; start-- {
		if (start == 0 || file[start-1] == '/') && p.Matches(file[start:]) {
			return file[start:]
		}
	}
	return partitionedName.FindString(file)
}

// Date reads the date in a name, as if in UTC. It is zero where the pattern has none or the name does not match.
func (p FilePattern) Date(name string) (time.Time, error) {
	if !p.IsDated() || !p.Matches(name) {
		return time.Time{}, nil
	}
	s := p.entries[p.Index(name)]
	at, exists := s.date.Time(s.names.FindStringSubmatch(name)[1:], p.FirstYear)
	if !exists {
		return at, fmt.Errorf("%s has no valid date where files = %q expects one; rename it", name, p.Text)
	}
	return at, nil
}

// UpToDate is the start of a matching name, up to the end of its date. It is empty if the pattern has none.
func (p FilePattern) UpToDate(name string) string {
	if !p.IsDated() {
		return ""
	}
	groups := p.entries[p.Index(name)].names.FindStringSubmatchIndex(name)
	return name[:groups[len(groups)-1]]
}
