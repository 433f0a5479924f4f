package laws

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// derived is a drawn definition of three targets: a dimension with a source, one with a SELECT, and a fact that points at both.
type derived struct {
	onDelete            string
	hasNote, hasParent  bool
	factor, regionValue int
}

func drawDerived(d dice) derived {
	return derived{oneOf(d, "'keep'", "'close'", "{ flag = 'IsDeleted' }"), d.chance(50), d.chance(50), 1, 1}
}

// project gives the targets, with a suffix after their names. A source that keeps no versions gets no dimension.
func (v derived) project(sources []source, suffix string) (p project) {
	customer, order := sources[0], sources[1]
	add := func(name, columns, metadata string) {
		p.metadata += "[target." + name + suffix + "]\n" + metadata + "\n"
		p.views = append(p.views, view{"dw." + name + suffix, fmt.Sprintf("SELECT Id, %s FROM dw.%s%s AS l", columns, name, suffix)})
	}
	var keys, versions string
	dimension := func(name, from, columns, metadata string) {
		add(name, columns+", ValidFrom, ValidTill"+when(strings.Contains(v.onDelete, "flag"), ", IsDeleted"),
			metadata+"\nload = { table = 'dw."+name+suffix+"', create = true, identity = 'RowKey', "+
				"history = { from = 'ValidFrom', till = 'ValidTill' }, on_delete = "+v.onDelete+" }")
		keys += fmt.Sprintf(", { name = '%sKey', from = '%s', resolve = { target = '%[1]s%[3]s', at = 'Day', default = -1 } }",
			name, from, suffix)
		versions += fmt.Sprintf(", (SELECT CONCAT(Id, ' of ', CONVERT(varchar(26), ValidFrom, 121)) FROM dw.%s%s WHERE RowKey = l.%[1]sKey)",
			name, suffix)
	}
	hasParent := v.hasParent && order.parent != ""
	if !order.scd1 {
		dimension("Purchase", "Id", "Area"+when(v.hasNote, ", Note")+when(hasParent, ", Credit, Remark"), "source = 'Order'\n"+
			"columns = ['Id', { name = 'Area', type = 'int', from = 'Region', lookup = 'Area"+suffix+"' }"+when(v.hasNote, ", 'Note'")+
			when(hasParent, ", { name = 'Credit', from = 'Parent.Amount' }, { name = 'Remark', from = 'Parent.Note' }")+"]")
	}
	if !customer.scd1 {
		dimension("Buyer", "Parent", "Amount"+when(v.hasNote, ", Note"), fmt.Sprintf(`delivery = 'delta'
key = 'Id'
select = '''SELECT Id, %d * Amount AS Amount, Note, _ValidFrom AS ValidFrom, _IsDeleted AS IsGone
FROM T2.Customer WHERE _JobInstanceId > @Since'''
changes = { at = 'ValidFrom', operation = 'IsGone', delete = [true] }
columns = [%s%s, { name = 'ValidFrom', type = 'datetime2(7)' }, { name = 'IsGone', type = 'bit', load = 'never' }]`,
			v.factor, idAndAmount, when(v.hasNote, ", { name = 'Note', type = 'varchar(9)' }")))
	}
	add("Sale", "Amount"+when(hasParent, ", Credit")+versions, "source = 'Order'\ncolumns = ['Id', 'Amount'"+
		when(hasParent, ", { name = 'Credit', from = 'Parent.Amount' }")+keys+"]\n"+
		"load = { table = 'dw.Sale"+suffix+"', create = true, on_delete = 'delete' }")
	p.metadata += fmt.Sprintf("[lookup.Area%s]\nvalues = { A = %d }\ndefault = 0\n", suffix, v.regionValue)
	return p
}

// TestRebuild states the fourth law: after a change to its SELECT, its lookups or its columns, and one run, a target equals a new
// target over the same T2, and keeps its surrogate keys. Each seed has a database of its own, since it migrates.
func TestRebuild(t *testing.T) {
	all := seeds(t)
	for i := 0; i < len(all); i += seedsPerProject {
		seed := all[i]
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			x := &trial{dice: newDice(seed, 3), t: t, design: designOf(seed)}
			defer x.dump(seed)
			rebuild(x)
		})
	}
}

func rebuild(x *trial) {
	before := drawDerived(x.dice)
	after := derived{before.onDelete, !before.hasNote, x.chance(70), oneOf(x.dice, 0, 1, 2), oneOf(x.dice, 0, 1, 2)}
	x.design.readers = []project{before.project(x.design.sources, "")}
	s := newSite(x.t, x.t, x.design.project())
	x.reference, x.subject = s, s
	h, _ := x.history(4+x.IntN(2), 15, nil)
	h.live(s, 1, h.days, nil)
	formerKeys := s.surrogateKeys()

	x.design.readers = []project{after.project(x.design.sources, ""), after.project(x.design.sources, "New")}
	s.migrate(x.design.project(), "rebuild")
	s.must(s.run(command{}))
	var rebuilt, fresh state
	for _, row := range s.state().of("dw.") {
		if name, values, _ := strings.Cut(row, "|"); strings.HasSuffix(name, "New") {
			fresh = append(fresh, strings.TrimSuffix(name, "New")+"|"+values)
		} else {
			rebuilt = append(rebuilt, row)
		}
	}
	require.NotEmpty(x.t, fresh)
	expectEqual(x.t, "After the rebuild", fresh, rebuilt)
	for version, key := range s.surrogateKeys() {
		if former, existed := formerKeys[version]; existed {
			assert.Equal(x.t, former, key, "the surrogate key of %s", version)
		}
	}
}

// surrogateKeys gives the identity of each version in the dimensions.
func (s *site) surrogateKeys() map[string]string {
	keys := map[string]string{}
	for _, v := range s.project.views {
		if v.name == "dw.Purchase" || v.name == "dw.Buyer" {
			for _, row := range s.Lines(s.t, "SELECT RowKey, Id, ValidFrom FROM "+v.name) {
				key, version, _ := strings.Cut(row, "|")
				keys[v.name+" "+version] = key
			}
		}
	}
	return keys
}
