package report

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/errorlog"
	"github.com/etlgen/etlgen/internal/status"
)

func example(t *testing.T) *model.Project {
	project, err := model.Load(os.DirFS("../../metadata"), "metadata")
	require.NoError(t, err)
	return project
}

func render(t *testing.T, project *model.Project, quality *Quality) string {
	var page strings.Builder
	require.NoError(t, Write(&page, project, quality))
	return page.String()
}

// between returns the part of a page from one text up to the next.
func between(t *testing.T, page, from, till string) string {
	_, rest, found := strings.Cut(page, from)
	require.True(t, found, from)
	part, _, _ := strings.Cut(rest, till)
	return part
}

func links(html string) (ids []string) {
	for _, match := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(html, -1) {
		ids = append(ids, match[1])
	}
	return ids
}

func TestPictureShowsInputsAndReaders(t *testing.T) {
	page := render(t, example(t), nil)
	contact := between(t, page, `<section id="target.Contact">`, "<dl>")
	inputs := between(t, contact, `class="inputs"`, "</div>")
	assert.Equal(t, []string{"source.Customer"}, links(inputs))
	assert.Contains(t, inputs, "from customers*.csv")
	assert.Equal(t, []string{"target.Sale"}, links(between(t, contact, `class="readers"`, "</div>")))
	assert.Contains(t, contact, "into crm.Contact")
	assert.NotContains(t, between(t, page, `<section id="source.Customer">`, "<dl>"), `class="inputs"`)
}

func TestIndexLeadsToEveryEntry(t *testing.T) {
	page := render(t, example(t), nil)
	var sections []string
	for _, match := range regexp.MustCompile(`<section id="([^"]*)"`).FindAllStringSubmatch(page, -1) {
		sections = append(sections, match[1])
	}
	index := links(between(t, page, `id="index"`, "<h2"))
	assert.ElementsMatch(t, sections, index)
	assert.Subset(t, index, []string{"source.Customer", "pit.Customer"})
	assert.NotContains(t, page, "attention", "without a database, nothing is known")
}

func TestAttentionComesFirstWhateverItsReasons(t *testing.T) {
	page := render(t, example(t), &Quality{Alerts: map[string][]status.Alert{
		"<i>new":  {{Table: "<b>gone", Message: "<script>"}},
		"overdue": slices.Repeat([]status.Alert{{Table: "source.Customer"}}, 6),
	}})
	first := between(t, page, "<h2", "<h2")
	assert.Contains(t, first, `<details open><summary class="bad">&lt;i&gt;new (1)`)
	assert.Contains(t, first, `<details><summary class="bad">overdue (6)`, "a long list is folded")
	assert.Contains(t, first, "<td>&lt;b&gt;gone</td>", "a table without an entry has no link")
	assert.NotContains(t, page, "<script")
	for _, id := range links(page) {
		assert.Contains(t, page, ` id="`+id+`"`)
	}
}

func TestEveryEntityHasAnEntry(t *testing.T) {
	project := example(t)
	var page strings.Builder
	require.NoError(t, Write(&page, project, nil))
	for _, e := range project.Order {
		assert.Contains(t, page.String(), `<section id="`+e.ID()+`">`)
	}
	assert.Contains(t, page.String(), `like <span class="value">-1.234,5</span>`)
	assert.Contains(t, page.String(), "<dt>Loaded into</dt><dd>crm.Contact</dd>")
	assert.NotContains(t, page.String(), "ZgotmplZ", "html/template's mark for a value that it refused")
}

func TestUnbrokenKeepsTextAsText(t *testing.T) {
	assert.EqualValues(t, `as <span class="value">&lt;b&gt;-$1</span> - &amp;`, unbroken("as <b>-$1 - &"))
}

func TestBarsAreScaledToTheWorstDay(t *testing.T) {
	from := time.Date(2024, 2, 1, 0, 0, 0, 0, time.UTC)
	var r rate
	for i, rejected := range []int64{0, 1, 2500, 5000} {
		r.add(day{Date: from.AddDate(0, 0, i), tally: tally{10000, rejected}})
	}
	r.placeBars(from, 4)
	assert.Equal(t, []float64{2, 3, chartHeight / 2, chartHeight},
		[]float64{r.Days[0].Height, r.Days[1].Height, r.Days[2].Height, r.Days[3].Height})
	assert.InDelta(t, chartWidth*3/4, r.Days[3].X, 0.01)
	assert.Equal(t, "< 0.1%", r.Days[1].Percent())
}

func TestValuesLoggedBeforeAColumnWasSensitiveAreKeptOut(t *testing.T) {
	project := example(t)
	customer := project.Source("Customer")
	customer.SeesSensitive, customer.Column("Phone").Masked = true, true
	for column, want := range map[string]bool{"Phone": true, "Name, Phone": true, "": true, "Name": false} {
		assert.Equal(t, want, isMasked(project, errorlog.Group{Table: "source.Customer", Column: column, Samples: []string{"030"}}), column)
	}
}
