package process

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/build"
	"github.com/etlgen/etlgen/generator/schema"
)

// vaultOver declares hubs and a link that all sources share. Each source with a history has a satellite that says
// which item a team has, of which many rows speak, and each with a key has one for the amount.
func vaultOver(sources []*combination) (metadata string) {
	var names, ends, amounts, teams []string
	for _, c := range sources {
		names = append(names, fmt.Sprintf("{ source = %q }", c.name))
		ends = append(ends, fmt.Sprintf("{ source = %q, keys = { Item = 'Id', Team = 'Team' } }", c.name))
		if c.inPlace {
			continue
		}
		teams = append(teams, fmt.Sprintf("'%s_Team'", c.name))
		metadata += fmt.Sprintf("[satellite.%[1]s_Team]\nparent = 'link.Holds'\nsource = %[1]q\ndriving_key = 'Team'\n", c.name)
		if c.identity == "key" {
			amounts = append(amounts, fmt.Sprintf("'%s_Amount'", c.name))
			metadata += fmt.Sprintf("[satellite.%[1]s_Amount]\nparent = 'hub.Item'\nsource = %[1]q\ncolumns = ['Amount']\n", c.name)
		}
	}
	metadata += fmt.Sprintf("[hub.Item]\nkey = 'Id'\nsources = [%s]\n", strings.Join(names, ", "))
	if teams == nil {
		return metadata
	}
	return metadata + fmt.Sprintf(`
[hub.Team]
key = 'Team'
sources = [%s]
[link.Holds]
hubs = { Item = 'Item', Team = 'Team' }
sources = [%s]
[pit.Items]
parent = 'hub.Item'
satellites = [%s]
[pit.Teams]
parent = 'link.Holds'
satellites = [%s]
`, strings.Join(names, ", "), strings.Join(ends, ", "), strings.Join(amounts, ", "), strings.Join(teams, ", "))
}

// everything spells the histories of the sources and the vault, but for the cache of skip_unchanged and the vault's jobs.
func (w *warehouse) everything() []string {
	var queries []string
	for _, table := range build.Tables(w.Project) {
		if table.Role != schema.Stored || table.Name.Schema == "L2" {
			continue
		}
		query := "SELECT " + table.Name.Text().String()
		for _, c := range table.Columns {
			if c.Name != "_RawHash" && (c.Name != "_JobInstanceId" || table.Name.Schema == "T2") {
				query += ", " + c.Name.String()
			}
		}
		queries = append(queries, query+" FROM "+table.Name.String()+";")
	}
	return w.sorted(strings.Join(queries, "\n"))
}

// verifyVault compares the vault with what the histories say, by queries that share nothing with its loads.
func (w *warehouse) verifyVault() {
	var all []string
	for _, c := range w.sources {
		all = append(all, "SELECT Id, Team, _IsDeleted FROM T2."+c.name)
	}
	versions := "(" + strings.Join(all, " UNION ALL ") + ") AS v"
	same := func(want, got string) { require.Equal(w.t, w.sorted(want), w.sorted(got), got) }
	same("SELECT DISTINCT Id FROM "+versions, "SELECT Id FROM DV.Hub_Item WHERE Id IS NOT NULL")
	if w.sources[0].inPlace {
		return
	}
	same("SELECT DISTINCT Team FROM "+versions+" WHERE Team IS NOT NULL", "SELECT Team FROM DV.Hub_Team WHERE Team IS NOT NULL")
	const link = `DV.Link_Holds AS l JOIN DV.Hub_Item AS i ON i._KeyHash = l.Item_KeyHash
		JOIN DV.Hub_Team AS t ON t._KeyHash = l.Team_KeyHash`
	same("SELECT DISTINCT Id, Team FROM "+versions+" WHERE _IsDeleted = 0", "SELECT i.Id, t.Team FROM "+link+" WHERE i.Id IS NOT NULL")
	holds := func(alias string) string {
		return fmt.Sprintf("%[1]s._ValidFrom <= m.At AND (%[1]s._ValidTill IS NULL OR %[1]s._ValidTill > m.At)", alias)
	}
	for _, c := range w.sources {
		moments := "(SELECT DISTINCT _ValidFrom AS At FROM T2." + c.name + ") AS m"
		live := moments + " JOIN T2." + c.name + " AS h ON h._IsDeleted = 0 AND " + holds("h")
		teams := `SELECT At, Team, Id FROM (SELECT m.At, h.Team, h.Id,
			ROW_NUMBER() OVER (PARTITION BY m.At, h.Team ORDER BY h._ValidFrom DESC,
			h._KeyHash DESC) AS Age FROM ` + live + `) AS x WHERE Age = 1`
		same(teams, "SELECT m.At, t.Team, i.Id FROM "+link+" JOIN DV.Sat_"+c.name+"_Team_Periods AS s ON s._KeyHash = l._KeyHash JOIN "+
			moments+" ON "+holds("s"))
		same(teams, "SELECT m.At, t.Team, i.Id FROM "+link+" JOIN DV.Pit_Teams AS p ON p._KeyHash = l._KeyHash JOIN "+moments+" ON "+holds("p")+
			pointedAt(c.name+"_Team"))
		if c.identity == "key" {
			same("SELECT m.At, h.Id, h.Amount FROM "+live, "SELECT m.At, i.Id, s.Amount FROM DV.Hub_Item AS i JOIN DV.Pit_Items AS p "+
				"ON p._KeyHash = i._KeyHash JOIN "+moments+" ON "+holds("p")+pointedAt(c.name+"_Amount"))
		}
	}
}

func pointedAt(satellite string) string {
	return fmt.Sprintf(" JOIN DV.Sat_%[1]s AS s ON s._KeyHash = p.%[1]s_KeyHash AND s._LoadDate = p.%[1]s_LoadDate AND s._IsDeleted = 0",
		satellite)
}
