package script

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Bookkeeping is the tables in which deploy.sql keeps its own records. It creates them before the first migration,
// so their shape is fixed.
func Bookkeeping(prefix tsql.Prefix) []schema.Table {
	column, identity := schema.NotNull, schema.Identity
	table := func(name tsql.Ident, purpose tsql.Comment, columns ...schema.Column) schema.Table {
		return schema.Table{
			Name: prefix.Object("etl", name), Role: schema.System, Purpose: purpose, Columns: columns,
			Indexes: []schema.Index{schema.PrimaryKey(columns[0].Name)},
		}
	}
	return []schema.Table{
		table("Migration", "The migrations that have been applied to this database.",
			column("Number", "int"), column("Name", "nvarchar(100)"), column("Checksum", "char(64)"),
			column("AppliedAt", "datetime2(3)"), column("AppliedBy", "nvarchar(128)")),
		table("Module", "The functions, views and procedures that etlgen has deployed. A deploy touches no others.",
			identity("ModuleId", "int"), column("Name", "nvarchar(520)"), column("Kind", "varchar(10)")),
		table("Deployment", "The deploys that changed something, each with the checksum of its catalog rows and grants.",
			identity("DeploymentId", "int"), column("Checksum", "char(64)"),
			column("DeployedAt", "datetime2(3)"), column("DeployedBy", "nvarchar(128)")),
	}
}

// Checksum is the SHA-256 of a text.
func Checksum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// ScriptsChecksum covers the catalog rows and the grants, whose changes show in no object's definition.
func ScriptsChecksum(database *schema.Database) string {
	return Checksum(strings.Join(slice.Map(database.Scripts, func(s schema.Script) string { return Normal(s.SQL) }), ""))
}

var deploymentTable = regexp.MustCompile(`CREATE TABLE \[(\w*)etl\]\.\[Deployment\]`)

// PrefixOf reads the schema prefix from the text of deploy.sql.
func PrefixOf(deploy string) tsql.Prefix {
	if match := deploymentTable.FindStringSubmatch(deploy); match != nil {
		return tsql.Prefix(match[1])
	}
	return ""
}
