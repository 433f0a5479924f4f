// Package report writes one self-contained HTML page about a project: its lineage, its data dictionary and,
// given a database, what needs attention and the quality of its deliveries. The page has no script and loads nothing.
package report

import (
	"embed"
	"html/template"
	"io"
	"regexp"

	"github.com/etlgen/etlgen/generator/model"
)

//go:embed page.html page.css
var files embed.FS

var hyphenated = regexp.MustCompile(`\S*-\S+`)

// unbroken escapes text, and keeps a browser from breaking its words at a hyphen, as in yyyy-MM-dd.
func unbroken(text string) template.HTML {
	return template.HTML(hyphenated.ReplaceAllString(template.HTMLEscapeString(text), `<span class="value">$0</span>`))
}

// Write renders the page. Quality is nil without a database.
func Write(w io.Writer, project *model.Project, quality *Quality) error {
	// The database can name a table that the metadata no longer has.
	hasEntry := map[string]bool{}
	for _, e := range project.Order {
		hasEntry[e.ID()] = true
	}
	functions := template.FuncMap{"unbroken": unbroken, "hasEntry": func(id string) bool { return hasEntry[id] }}
	page := template.Must(template.New("page.html").Funcs(functions).ParseFS(files, "page.html", "page.css"))
	return page.Execute(w, struct {
		Index   []group
		Entries []entry
		Lookups []*model.Lookup
		Quality *Quality
	}{index(project), dictionary(project), project.Lookups, quality})
}
