package vault

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// vaultColumns begin every hub, link and satellite.
var vaultColumns = []schema.Column{
	schema.NotNull("_KeyHash", "binary(32)"),
	schema.NotNull("_LoadDate", "datetime2(7)"),
	schema.NotNull("_RecordSource", "nvarchar(150)"),
	schema.NotNull("_JobInstanceId", "bigint"),
}

// vaultPart is the template data that hubs, links, satellites and point-in-time tables share.
type vaultPart struct {
	*model.Entity
	Table tsql.Object
	Ghost tsql.SQL
}

func newVaultPart(e *model.Entity) vaultPart { return vaultPart{e, e.VaultObject(""), ghost} }

// addTable adds a table of the vault, with its former name if the entity was renamed.
func addTable(b *part.Builder, e *model.Entity, suffix string, s schema.Table) {
	s.Name, s.Owner, s.Role, s.Origin = e.VaultObject(suffix), e.ID(), schema.Stored, tsql.Comment(e.File)
	if e.Was != "" {
		former := model.Entity{Kind: e.Kind, Name: e.Was}
		s.Was, s.OwnerWas = former.VaultObject(suffix).Name, former.ID()
	}
	b.Tables = append(b.Tables, s)
}

// addStep adds a procedure of a vault entity, and enters it in the catalog with the tables that it reads.
func addStep(b *part.Builder, e *model.Entity, verb tsql.Ident, template string, data any, inputs ...input) {
	if b.Entries[e] == nil {
		b.Entries[e] = &part.Entry{History: e.VaultObject("")}
	}
	step := part.Step{Name: strings.ToLower(string(verb)), Procedure: e.VaultProcedure(verb)}
	for _, in := range inputs {
		b.Entries[e].Reads = append(b.Entries[e].Reads, in.Read)
	}
	b.Entries[e].Steps = append(b.Entries[e].Steps, step)
	b.Module(schema.Procedure, step.Procedure, e.ID(), template, data)
}

// declaredColumns are a source's columns in the vault. All allow NULL, since the ghost row has no values.
func declaredColumns(declared []*model.Column) []schema.Column {
	columns := make([]schema.Column, len(declared))
	for i, c := range declared {
		columns[i] = part.StoredColumn(c)
		columns[i].NotNull = false
	}
	return columns
}

// input is a table that a vault table reads, job by job, under one watermark.
type input struct {
	part.Read
	Table tsql.Object
}

func newInput(e *model.Entity, table tsql.Object, expressions ...tsql.SQL) input {
	digest := sha256.Sum256([]byte(tsql.Join(expressions, "\n")))
	return input{part.Read{Name: e.ID(), Mapping: fmt.Sprintf("%x", digest[:8])}, table}
}
