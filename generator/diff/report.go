package diff

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
)

// Report is what a reviewer is shown.
type Report struct {
	Entities   []Entity `json:"entities"`
	Migrations []string `json:"migrations"` // those that are new
	Hazards    []Hazard `json:"hazards"`
	Warnings   []string `json:"warnings"`
	Impossible bool     `json:"-"` // a warning says why
}

// NewReport starts a report with the changed declarations.
func NewReport(before, after *model.Project) *Report {
	return &Report{Entities: declarations(before, after), Migrations: []string{}, Hazards: []Hazard{}, Warnings: []string{}}
}

// AddObstacle notes why the change cannot be migrated, unless err is nil.
func (r *Report) AddObstacle(err error) {
	if err != nil {
		r.Impossible, r.Warnings = true, append(r.Warnings, err.Error())
	}
}

// AddHazards puts the hazardous changes of tables with the entities they belong to.
func (r *Report) AddHazards(changes []Change) {
	for _, change := range changes {
		if len(change.Hazards) == 0 {
			continue
		}
		name := cmp.Or(change.Entity, "etl")
		i := slices.IndexFunc(r.Entities, func(e Entity) bool { return e.Name == name })
		if i < 0 {
			i, r.Entities = len(r.Entities), append(r.Entities, Entity{Name: name, Verb: Changed})
		}
		r.Entities[i].Tables = append(r.Entities[i].Tables, change)
	}
	for _, hazard := range Hazards {
		if slices.ContainsFunc(changes, func(c Change) bool { return c.Has(hazard) }) {
			r.Hazards = append(r.Hazards, hazard)
		}
	}
	slices.SortFunc(r.Entities, func(a, b Entity) int { return strings.Compare(a.Name, b.Name) })
}

// Text is the report for a terminal.
func (r *Report) Text() string { return r.details() + r.verdict() + "\n" }

// Markdown is the report for a pull request. Everything from the metadata goes into one fenced block,
// so that it is never read as markup.
func (r *Report) Markdown() string {
	text := "### ETL changes\n\n**" + r.verdict() + "**\n"
	if details := strings.TrimSpace(r.details()); details != "" {
		fence := "```"
		for strings.Contains(details, fence) {
			fence += "`"
		}
		text += "\n" + fence + "diff\n" + details + "\n" + fence + "\n"
	}
	return text
}

func (r *Report) verdict() string {
	switch {
	case len(r.Hazards) > 0:
		return "Hazards: " + hazardList(r.Hazards) + "."
	case len(r.Entities)+len(r.Migrations)+len(r.Warnings) == 0:
		return "No changes."
	default:
		return "No hazards."
	}
}

func (r *Report) details() string {
	var lines []string
	for _, e := range r.Entities {
		if e.Verb == Renamed {
			lines = append(lines, e.Name+": renamed from "+e.Was)
		} else {
			lines = append(lines, e.Name+": "+string(e.Verb))
		}
		for _, edit := range e.Edits {
			lines = append(lines, edit.lines()...)
		}
		if len(e.Rules) > 0 {
			lines = append(lines, "~ new or changed rules that reject rows: "+strings.Join(e.Rules, "; "))
		}
		for _, change := range e.Tables {
			lines = append(lines, "! "+change.String())
		}
		lines = append(lines, "")
	}
	for _, name := range r.Migrations {
		lines = append(lines, "New migration: "+name)
	}
	for _, warning := range r.Warnings {
		lines = append(lines, "! "+strings.ReplaceAll(warning, "\n", " "))
	}
	return strings.Join(slice.Map(lines, func(line string) string { return invisible.ReplaceAllStringFunc(line, escape) + "\n" }), "")
}

// invisible matches what would break a line, or hide from a reviewer.
var invisible = regexp.MustCompile(`[^\pL\pM\pN\pP\pS \t]`)

func escape(text string) string { return strings.Trim(strconv.Quote(text), `"`) }

func (e Edit) lines() []string {
	subject := e.Item
	if e.Key != "" {
		subject = strings.TrimPrefix(e.Item+": "+e.Key, ": ")
	}
	is := " = "
	if e.Key == "" {
		is = ": "
	}
	switch {
	case e.Verb == Renamed:
		return []string{"~ " + subject + ": renamed from " + e.Before}
	case e.Verb == Reordered:
		return []string{"~ " + subject + " reordered"}
	case strings.Contains(e.Before+e.After, "\n"):
		return append([]string{"~ " + subject + " " + string(e.Verb) + ":"}, changedLines(e.Before, e.After)...)
	case e.Verb == Added:
		return []string{"+ " + subject + is + e.After}
	case e.Verb == Removed:
		return []string{"- " + subject + is + e.Before}
	default:
		return []string{fmt.Sprintf("~ %s = %s (was %s)", subject, e.After, e.Before)}
	}
}

// changedLines shows two texts from the first line that differs to the last.
func changedLines(before, after string) (lines []string) {
	old, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	for len(old) > 0 && len(now) > 0 && old[0] == now[0] {
		old, now = old[1:], now[1:]
	}
	for len(old) > 0 && len(now) > 0 && old[len(old)-1] == now[len(now)-1] {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	for _, line := range old {
		lines = append(lines, "-     "+strings.TrimSuffix(line, "\n"))
	}
	for _, line := range now {
		lines = append(lines, "+     "+strings.TrimSuffix(line, "\n"))
	}
	return lines
}
