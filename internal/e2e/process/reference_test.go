package process

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// reference is the rules of history, written down a second time, for a table of Id, Amount, Note (untracked),
// Team (at most two rows) and Boss (a reference to Id).
type reference struct {
	oneVersion bool
	versions   map[string][]version // by folded key
	waiting    []record
}

type version struct {
	values  record
	deleted bool
}

// record is a row's typed values. Empty text is NULL.
type record struct {
	id, amount, note, team, boss string
	bad, retried                 bool
}

type outcome struct {
	refused                          bool
	inserted, updated, deleted, held int
}

const (
	mostDeletedPercent = 30
	teamSize           = 2
)

func typed(row []string) (r record, kept bool) {
	r = record{id: strings.TrimSpace(row[0]), note: row[2], team: row[3], boss: row[4]}
	if n, err := strconv.Atoi(strings.TrimSpace(row[1])); err == nil {
		r.amount = strconv.Itoa(n)
	} else {
		r.bad = row[1] != ""
	}
	if r.id == "" || len(r.id) > 3 {
		r.id, r.bad = "", true
	}
	return r, r.amount != "99"
}

func (r record) key() string { return strings.ToLower(r.id) }

func (m *reference) open(key string) (v version, live bool) {
	if all := m.versions[key]; len(all) > 0 {
		return all[len(all)-1], !all[len(all)-1].deleted
	}
	return version{}, false
}

// judge marks the rejected rows, and returns those that lack only their boss.
func (m *reference) judge(rows []record, full bool, delivered map[string]bool) (orphans []record) {
	keys, teams := map[string]int{}, map[string]int{}
	for _, r := range rows {
		keys[r.key()]++
		if !r.retried {
			teams[r.team]++
		}
	}
	for i, r := range rows {
		rows[i].bad = r.bad || keys[r.key()] > 1 || !r.retried && r.team != "" && teams[r.team] > teamSize
	}
	for again := true; again; {
		again = false
		for i, r := range rows {
			_, live := m.open(r.boss)
			arrives := slices.ContainsFunc(rows, func(boss record) bool { return boss.key() == r.boss && !boss.bad })
			if found := r.boss == "" || arrives || live && (!full && !delivered[r.boss] || keys[r.boss] > 0); !found && !r.bad {
				r.retried, rows[i].bad, again = true, true, true
				orphans = append(orphans, r)
			}
		}
	}
	return orphans
}

func (m *reference) deliver(delivery [][]string, full, accept bool) outcome {
	var rows []record
	delivered := map[string]bool{}
	for _, row := range delivery {
		r, kept := typed(row)
		if delivered[r.key()] = true; kept {
			rows = append(rows, r)
		}
	}
	if !full {
		rows = append(rows, slices.DeleteFunc(slices.Clone(m.waiting), func(r record) bool { return delivered[r.key()] })...)
	}
	orphans := m.judge(rows, full, delivered)
	var o outcome
	var absent []string
	live := 0
	for key := range m.versions {
		if _, isLive := m.open(key); isLive {
			if live++; (full || delivered[key]) && !slices.ContainsFunc(rows, func(r record) bool { return r.key() == key }) {
				absent = append(absent, key)
			}
		}
	}
	if full && !accept && slices.ContainsFunc(rows, func(r record) bool { return r.id == "" }) {
		o.held, absent = len(absent), nil
	}
	if full && !accept && (len(rows) == 0 || live >= 10 && 100*len(absent) > mostDeletedPercent*live) {
		return outcome{refused: true}
	}
	m.waiting = orphans
	for _, key := range absent {
		v, _ := m.open(key)
		m.write(key, version{v.values, true})
		o.deleted++
	}
	for _, r := range rows {
		if !r.bad {
			m.apply(r, &o)
		}
	}
	return o
}

func (m *reference) apply(r record, o *outcome) {
	v, live := m.open(r.key())
	switch old := v.values; {
	case !live:
		o.inserted++
		m.write(r.key(), version{values: r})
	case old.amount != r.amount || old.team != r.team || old.boss != r.boss:
		o.updated++
		m.write(r.key(), version{values: r})
	case old.note != r.note:
		o.updated++
		m.versions[r.key()][len(m.versions[r.key()])-1].values.note = r.note
	}
}

func (m *reference) write(key string, v version) {
	if m.oneVersion {
		m.versions[key] = nil
	}
	m.versions[key] = append(m.versions[key], v)
}

// lines spells the history as the test's query does.
func (m *reference) lines() []string {
	var lines []string
	flag := map[bool]int{true: 1}
	null := func(s string) string { return cmp.Or(s, "NULL") }
	for _, key := range slices.Sorted(maps.Keys(m.versions)) {
		for i, v := range m.versions[key] {
			r := v.values
			lines = append(lines, fmt.Sprintf("%s|%s|%s|%s|%s|%d|%d",
				r.id, null(r.amount), null(r.note), null(r.team), null(r.boss), flag[v.deleted], flag[i == len(m.versions[key])-1]))
		}
	}
	return lines
}
