package laws

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/etlgen/etlgen/generator/slice"
)

// The keys 1 to lastOrdinaryKey come, change and go at random. The others have one purpose each.
const (
	keyOfRegionA    = 1 // always there and clean, like keyOfRegionB, so that no full delivery is empty
	keyOfRegionB    = 2
	lastOrdinaryKey = 5
	keyCorrected    = 11
	keyDismissed    = 12
	keyOfAgent      = 13 // the parent for which the dismissed row waits
	keyRetried      = 14
	keyErased       = 15
	keyOfNewcomer   = 16 // a file that is undone has it first, and the right ones after it
	firstVisitorKey = 20 // plus the day
	keyOfUser       = 90 // the user's table has it, and only a file that is undone
	keyOfMistake    = 91 // only a file that is replaced has it
	firstGarbageKey = 100
)

// row is a delivered row. Its amount is in cents, or else not a number.
type row struct {
	id                          int
	region                      string
	parent, agent, amount, note string
	isDelete                    bool // in a feed
	hour                        int  // in a feed: when it changed, on the day before its file
}

// date is the date of a day of the history, counted from 1.
func date(day int) time.Time { return time.Date(2024, time.March, day, 0, 0, 0, 0, time.UTC) }

// shipment is what a supplier sends at once.
type shipment struct {
	from     supplier
	day      int
	isSecond bool          // it follows another of the same day
	rows     map[int][]row // by the index of the source
	accepted bool          // a guard would refuse it, and the user passes --accept
}

func (v *shipment) has(source int, region string) bool {
	return slices.ContainsFunc(v.rows[source], func(r row) bool { return r.region == region })
}

// add gives each of a delivery's sources a clean row, unless that would add a scope.
func (v *shipment) add(id, parent int) {
	for _, source := range v.from.sources {
		if r := cleanRow(id, v); v.has(source, r.region) {
			r.parent = strconv.Itoa(parent)
			v.rows[source] = append(v.rows[source], r)
		}
	}
}

func (s source) header() []string {
	columns := "Id" + when(!s.isPart, " Region") + " Parent Agent Day Amount Note" +
		when(s.kind == feed, " Op ChangedAt") + when(s.hasExtraColumn, " Extra")
	return strings.Fields(columns)
}

func (s source) values(r row, day int) []string {
	values := []string{strconv.Itoa(r.id), r.region, r.parent, r.agent, date(1 + r.id%5).Format(time.DateOnly), r.amount, r.note}
	if s.isPart {
		values = slices.Delete(values, 1, 2)
	}
	if s.kind == feed {
		operation := map[bool]string{false: "U", true: "D"}[r.isDelete]
		values = append(values, operation, date(day-1).Add(time.Duration(r.hour)*time.Hour).Format(time.DateTime))
	}
	if s.hasExtraColumn {
		values = append(values, strconv.Itoa(r.id%2))
	}
	return values
}

func (s source) csv(rows []row, day int) string {
	text := strings.Join(s.header(), ",") + "\n"
	for _, r := range rows {
		text += strings.Join(s.values(r, day), ",") + "\n"
	}
	return text
}

// jsonMember is the source's array in a document.
func (s source) jsonMember(rows []row, day int) string {
	var items []string
	for _, r := range rows {
		item := map[string]string{}
		for i, value := range s.values(r, day) {
			item[s.header()[i]] = value
		}
		text, _ := json.Marshal(item)
		items = append(items, string(text))
	}
	return fmt.Sprintf("%q: [\n%s]", s.name, strings.Join(items, ",\n"))
}

// parts writes a file for each region, and then the marker.
func (s source) parts(rows []row, day int) (files []file) {
	folder := s.name + date(day).Format("/20060102/")
	s.isPart = true
	for _, region := range []string{"A", "B"} {
		if own := inRegion(rows, region); s.json && len(own) > 0 {
			files = append(files, file{folder + "Region=" + region + "/part.json", "{" + s.jsonMember(own, day) + "}\n"})
		} else if len(own) > 0 {
			files = append(files, file{folder + "Region=" + region + "/part.csv", s.csv(own, day)})
		}
	}
	return append(files, file{folder + "_SUCCESS", ""})
}

func inRegion(rows []row, region string) []row {
	return slice.Filter(rows, func(r row) bool { return r.region == region })
}

// files writes a delivery in the project's formats.
func (p design) files(v *shipment) (files []file) {
	stamp := date(v.day).Format("20060102")
	if p.undated {
		stamp = strconv.Itoa(v.day)
	}
	stamp += map[bool]string{false: "_a", true: "_b"}[v.isSecond]
	var members []string
	for _, index := range v.from.sources {
		switch s := p.sources[index]; {
		case v.from.inParts:
			files = append(files, s.parts(v.rows[index], v.day)...)
		case v.from.bond == sharedDocument:
			members = append(members, s.jsonMember(v.rows[index], v.day))
			files = []file{{p.owner(v) + "_" + stamp + ".json", "{" + strings.Join(members, ",\n") + "}\n"}}
		case s.json:
			files = append(files, file{s.name + "_" + stamp + ".json", "{" + s.jsonMember(v.rows[index], v.day) + "}\n"})
		default:
			files = append(files, file{s.name + "_" + stamp + ".csv", s.csv(v.rows[index], v.day)})
		}
	}
	return files
}

// owner names the first source of a delivery.
func (p design) owner(v *shipment) string { return p.sources[v.from.sources[0]].name }

// drawDelivery draws the ordinary rows of a day. Those of the first day are all there is of their sources, so it has both regions.
func (p design) drawDelivery(d dice, from supplier, day int, isSecond bool) *shipment {
	v := &shipment{from: from, day: day, isSecond: isSecond, rows: map[int][]row{}}
	for _, index := range from.sources {
		s, regions := p.sources[index], []string{"A", "B"}
		if s.kind == scoped && day > 1 {
			regions = oneOf(d, regions, regions, regions[:1], regions[1:])
		}
		for id := 1; id <= lastOrdinaryKey; id++ {
			r := drawRow(d, s, id, v)
			if !slices.Contains(regions, r.region) || id > keyOfRegionB && d.chance(35) {
				continue
			}
			v.rows[index] = append(v.rows[index], r)
			// A feed may change a key twice, and a source without a key may repeat a row.
			if s.kind == feed && d.chance(20) {
				r = drawRow(d, s, id, v)
				r.hour++
				v.rows[index] = append(v.rows[index], r)
			} else if !s.isKeyed() && d.chance(20) {
				v.rows[index] = append(v.rows[index], r)
			}
		}
	}
	return v
}

// cleanRow is a row that loads. Its parent is always there.
func cleanRow(id int, v *shipment) row {
	return row{id: id, region: "A", parent: strconv.Itoa(keyOfRegionA), amount: "300", note: "new", hour: 8 + 4*len(when(v.isSecond, "b"))}
}

func drawRow(d dice, s source, id int, v *shipment) row {
	r := cleanRow(id, v)
	r.amount, r.note = oneOf(d, "100", "100", "250", "300"), oneOf(d, "new", "new", "seen", "called")
	if s.kind == appending {
		r.note = fmt.Sprint("day ", v.day, when(v.isSecond, "b")) // equal content would be skipped
	}
	if id%2 == 0 != (id > keyOfRegionB && d.chance(12)) {
		r.region = "B"
	}
	if id <= keyOfRegionB {
		return r
	}
	r.parent = strconv.Itoa(oneOf(d, id, id, 1+d.IntN(lastOrdinaryKey)))
	r.isDelete = s.kind == feed && d.chance(25)
	if s.kind != keylessFull && d.chance(15) {
		r.amount = "many"
	}
	return r
}

// withGarbage adds so many unreadable rows to a delivery's last source that it is refused.
func withGarbage(v *shipment) *shipment {
	last := v.from.sources[len(v.from.sources)-1]
	for id := range 20 {
		r := cleanRow(firstGarbageKey+id, v)
		r.region, r.amount = v.rows[last][0].region, "garbage"
		v.rows[last] = append(v.rows[last], r)
	}
	return v
}

// drawMistake draws a wrong delivery in place of another. It has the same scopes, and a key that no right one has.
func (p design) drawMistake(d dice, right *shipment, key int) *shipment {
	v := p.drawDelivery(d, right.from, right.day, right.isSecond)
	for _, index := range v.from.sources {
		for p.sources[index].kind == scoped && (v.has(index, "A") != right.has(index, "A") || v.has(index, "B") != right.has(index, "B")) {
			v.rows[index] = p.drawDelivery(d, right.from, right.day, right.isSecond).rows[index]
		}
		r := cleanRow(key, v)
		r.region, r.parent = v.rows[index][0].region, strconv.Itoa(oneOf(d, keyOfRegionA, keyOfNewcomer))
		v.rows[index] = append(v.rows[index], r)
	}
	return v
}
