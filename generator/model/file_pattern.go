package model

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/etlgen/etlgen/generator/sqltype"
)

// FilePattern matches the names of a source's files, without regard to case, and reads the date in them.
// The zero pattern matches nothing.
type FilePattern struct {
	Text      string
	FirstYear int // from which yy counts; 0: the default
	names     *regexp.Regexp
	date      sqltype.DateParser // has a field for each group of the regular expression
}

var patternPieces = regexp.MustCompile(`\\.|\[(?:\\.|[^]])+]|\{[^}]*}|.`)

const literalBrace = `; if the brace is part of the name, write it as \{`

// ParseFilePattern reads a pattern such as stock_{yyyyMMdd}_*.csv.
func ParseFilePattern(text string) (FilePattern, error) {
	p := FilePattern{Text: text}
	if _, err := path.Match(text, ""); err != nil || strings.Contains(text, "/") {
		return p, errors.New("must be a file name without a folder; * and ? are wildcards")
	}
	expression := ""
	for _, piece := range patternPieces.FindAllString(text, -1) {
		switch {
		case piece == "*":
			expression += ".*?"
		case piece == "?":
			expression += "."
		case piece == "{":
			return p, errors.New("the brace { is not closed" + literalBrace)
		case piece[0] == '[':
			expression += piece
		case piece[0] == '{':
			if !strings.ContainsAny(piece, "yMdHms") {
				return p, fmt.Errorf("%s is not a date such as {yyyyMMdd}"+literalBrace, piece)
			}
			if before, ok := strings.CutSuffix(expression, ".*?"); ok {
				expression = before + `(?:.*?\D)??` // a date does not start in the middle of a number
			}
			fields, err := p.date.Add(piece[1 : len(piece)-1])
			if err != nil {
				return p, fmt.Errorf("%s is not allowed: use yyyy, MM, dd, HH, mm and ss once each, as in {yyyyMMdd}"+literalBrace, piece)
			}
			expression += fields
		default:
			expression += regexp.QuoteMeta(strings.TrimPrefix(piece, `\`))
		}
	}
	if strings.Trim("yMdHms"[:len(p.date)], string(p.date)) != "" {
		return p, errors.New("the date in braces skips a field: their order is year, month (MM), day, hour (HH), minute (mm)" + literalBrace)
	}
	var err error
	if text != "" {
		p.names, err = regexp.Compile("(?is)^" + expression + "$")
	}
	return p, err
}

// IsDated reports whether the names hold a date.
func (p FilePattern) IsDated() bool { return p.date != "" }

// Matches reports whether a file's name has the pattern's shape.
func (p FilePattern) Matches(name string) bool { return p.names != nil && p.names.MatchString(name) }

// Date reads the date in a name, as if in UTC. It is zero where the pattern has none or the name does not match.
func (p FilePattern) Date(name string) (time.Time, error) {
	if !p.IsDated() || !p.Matches(name) {
		return time.Time{}, nil
	}
	at, exists := p.date.Time(p.names.FindStringSubmatch(name)[1:], p.FirstYear)
	if !exists {
		return at, fmt.Errorf("%s has no valid date where files = %q expects one; rename it", name, p.Text)
	}
	return at, nil
}
