package generator

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

var (
	longText = tsql.MustType("nvarchar(max)")

	inputColumns    = columns("_RowId bigint identity", "_RetryOf bigint", "_Corrects bigint", "_RowNumber int", "_File nvarchar(260)", "_Faults nvarchar(max)")
	rejectedColumns = columns("_RejectedId bigint identity", "_JobInstanceId bigint !", "_RowId bigint !", "_RowNumber int",
		"_File nvarchar(260)", "_Faults nvarchar(max)", "_KeyHash binary(32)", "_IsWaiting bit !", "_State varchar(10) ='open'",
		"_ClosedBy bigint", "_DeliveredBy bigint", "_Replaces bigint", "_TextHash binary(32)", "_ReasonChecksum bigint")
	typedColumns = columns("_RowId bigint !", "_RetryOf bigint", "_RowNumber int", "_File nvarchar(260)", "_Faults nvarchar(max)",
		"_JobInstanceId bigint !", "_ErrorCount int", "_IsDeleted bit", "_MatchHash binary(32)", "_KeyHash binary(32)",
		"_RowHash binary(32)", "_RawHash binary(32)")
	historyColumns = columns("_VersionId bigint identity", "_KeyHash binary(32) !", "_RowHash binary(32) !", "_RawHash binary(32)",
		"_ValidFrom datetime2(7) !", "_ValidTill datetime2(7)", "_IsDeleted bit !", "_JobInstanceId bigint !")
)

// addLayers adds the tables of a source or target.
func (b *builder) addLayers(t *table) {
	if t.Source.Document == t.Table {
		document := schema.Column{Name: "Document", Type: documentType(t.Table), NotNull: true}
		b.layer(t, (*model.Table).Documents, schema.Table{
			Role: schema.Landing, Purpose: "The documents of one delivery, whole.",
			Columns: append(columns("_DocumentId int identity", "_File nvarchar(260)"), document),
		})
	}
	var delivered, asText []schema.Column
	for _, in := range t.inputs {
		c := derived(in.column, in.name, longText)
		asText = append(asText, c)
		if t.Format == model.DBTable {
			c.Type = in.column.SourceType
		}
		delivered = append(delivered, c)
	}
	role := schema.Landing
	if t.IsTarget {
		role = schema.Work
	}
	b.layer(t, (*model.Table).Input, schema.Table{Role: role, Purpose: "The rows of one run, as they came.", Columns: slices.Concat(inputColumns, delivered)})
	b.layer(t, (*model.Table).Typed, schema.Table{
		Role: schema.Work, Purpose: "The rows of one run, each value as delivered and as typed.", Columns: slices.Concat(typedColumns, t.typedPairs()),
	})
	b.layer(t, (*model.Table).Skipped, schema.Table{
		Role: schema.Work, Purpose: "The rows of one run that skip_unchanged passed over, with their live versions.",
		Columns: columns("_RowId bigint !", "_VersionId bigint !"),
	})
	b.layer(t, (*model.Table).Rejected, schema.Table{
		Role: schema.Rejected, Purpose: "Rejected rows as delivered. etl.Error has their reasons, by job and row.",
		Columns: slices.Concat(rejectedColumns, asText),
		Indexes: []schema.Index{
			primaryKey("_RejectedId"), index("Job", "_JobInstanceId", "_RowId"),
			index("State", "_State"), index("Key", "_KeyHash"),
		},
		Backfill: schema.Backfill{Column: "_State", Template: "rejected_backfill", Data: t.Table},
	})
	b.layer(t, (*model.Table).History, t.historyTable(b.feedsVault(t.Table) || b.isReadSince(t.Table)))
	if t.Target.Load != nil {
		b.layer(t, (*model.Table).Loaded, t.loadedTable())
	}
}

// layer adds one table under the name that the given method spells, now and before a rename.
func (b *builder) layer(t *table, name func(*model.Table) tsql.Object, s schema.Table) {
	s.Name, s.Owner, s.Origin = name(t.Table), t.ID(), tsql.Comment(t.File)
	if t.Was != "" {
		former := *t.Table
		former.Name, former.Source.Document = t.Was, &former
		s.Was, s.OwnerWas = name(&former).Name, former.ID()
	}
	b.Tables = append(b.Tables, s)
}

// derived is a column whose name is that of a declared one, with or without a suffix.
func derived(c *model.Column, name tsql.Ident, t tsql.Type) schema.Column {
	column := schema.Column{Name: name, Type: t, DecimalSeparator: c.Reading.DecimalSeparator, Masked: c.Masked || c.Sensitive}
	if c.Was != "" {
		column.Was = tsql.Ident(c.Was + strings.TrimPrefix(string(name), c.Name))
	}
	return column
}

func (t *table) typedPairs() []schema.Column {
	var all []schema.Column
	for _, c := range t.Columns {
		for _, name := range c.Inputs() {
			all = append(all, derived(c, input{name: name}.delivered(), longText))
		}
		if isSelf(c) {
			all = append(all, derived(c, c.ParentKey(), tsql.HashType))
		} else if c.Resolve != nil {
			all = append(all, derived(c, c.Matches(), tsql.MustType("int")), derived(c, c.Found(), longText))
		}
		all = append(all, derived(c, c.Ident(), c.Type))
	}
	return all
}

func storedColumn(c *model.Column) schema.Column {
	column := derived(c, c.Ident(), c.Type)
	column.NotNull, column.Note = c.IsKey, tsql.Comment(c.Description)
	return column
}

func (t *table) keyParts() []schema.KeyPart {
	parts := make([]schema.KeyPart, len(t.Key))
	for i, c := range t.Key {
		parts[i] = schema.KeyPart{Column: c.Ident(), CaseSensitive: c.CaseSensitive && c.Type.Family() == tsql.Characters}
	}
	return parts
}

func (t *table) historyTable(byJob bool) schema.Table {
	s := schema.Table{
		Role: schema.Stored, Purpose: tsql.Comment("The history of the rows without errors. " + t.Description), OneVersion: t.OneVersion,
		Columns: slices.Clone(historyColumns), Key: t.keyParts(), RowHash: &schema.RowHash{Column: "_RowHash"},
		Indexes: []schema.Index{
			primaryKey("_VersionId"),
			{Suffix: "Open", Unique: true, Columns: []tsql.Ident{"_KeyHash"}, Include: []tsql.Ident{"_RowHash", "_IsDeleted", "_ValidTill"}, Where: "[_ValidTill] IS NULL"},
			{Suffix: "Raw", Columns: []tsql.Ident{"_RawHash"}, Where: "[_RawHash] IS NOT NULL"},
		},
	}
	if byJob {
		s.Indexes = append(s.Indexes, index("Job", "_JobInstanceId"))
	}
	if t.IsTarget {
		s.Columns = append(s.Columns, columns("_ToLoad bit !")...)
		s.Indexes = append(s.Indexes, schema.Index{Suffix: "ToLoad", Columns: []tsql.Ident{"_IsDeleted", "_VersionId"}, Include: []tsql.Ident{"_ToLoad"}, Where: "[_ToLoad] = 1"})
	}
	for _, c := range t.Columns {
		s.Columns = append(s.Columns, storedColumn(c))
		if isSelf(c) {
			s.Columns = append(s.Columns, derived(c, c.ParentKey(), tsql.HashType))
			s.Indexes = append(s.Indexes, index("Parent_"+c.Name, c.ParentKey()))
		}
	}
	for _, f := range t.fields("", false) {
		s.RowHash.Of = append(s.RowHash.Of, tsql.Ident(f.Name))
	}
	return s
}

func (t *table) loadedTable() schema.Table {
	to := t.Target.Load
	loaded := schema.Table{
		Role: schema.Stored, Purpose: tsql.Comment("The row of " + to.Table.String() + " that belongs to each key."),
		Columns: columns("_KeyHash binary(32) !"), Key: t.keyParts(), Indexes: []schema.Index{primaryKey("_KeyHash")},
	}
	for _, c := range t.Key {
		loaded.Columns = append(loaded.Columns, storedColumn(c))
	}
	if to.Identity != "" {
		loaded.Columns = append(loaded.Columns, schema.Column{Name: to.Identity, Type: to.IdentityType}, schema.Column{Name: "_Fingerprint", Type: tsql.HashType})
		loaded.Indexes = append(loaded.Indexes, schema.Index{Suffix: "Identity", Unique: true, Columns: []tsql.Ident{to.Identity}, Where: to.Identity.Of("") + " IS NOT NULL"})
	}
	return loaded
}

// isReadSince reports whether a target picks rows of this table by their job.
func (b *builder) isReadSince(t *model.Table) bool {
	return slices.ContainsFunc(b.project.Tables, func(other *model.Table) bool {
		return other.Target.UsesSince && slices.Contains(other.DependsOn, &t.Entity)
	})
}
