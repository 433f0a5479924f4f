package layers

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

var (
	inputColumns = []schema.Column{
		schema.Identity("_RowId", "bigint"),
		schema.Nullable("_RetryOf", "bigint"),
		schema.Nullable("_Corrects", "bigint"),
		schema.Nullable("_RowNumber", "int"),
		schema.Nullable("_File", "nvarchar(260)"),
		schema.Nullable("_Faults", "nvarchar(max)"),
	}
	rejectedColumns = []schema.Column{
		schema.Identity("_RejectedId", "bigint"),
		schema.NotNull("_JobInstanceId", "bigint"),
		schema.NotNull("_RowId", "bigint"),
		schema.Nullable("_RowNumber", "int"),
		schema.Nullable("_File", "nvarchar(260)"),
		schema.Nullable("_Faults", "nvarchar(max)"),
		schema.Nullable("_TextHash", "binary(32)"),
	}
	historyColumns = []schema.Column{
		schema.Identity("_VersionId", "bigint"),
		schema.NotNull("_KeyHash", "binary(32)"),
		schema.NotNull("_RowHash", "binary(32)"),
		schema.Nullable("_RawHash", "binary(32)"),
		schema.NotNull("_ValidFrom", "datetime2(7)"),
		schema.Nullable("_ValidTill", "datetime2(7)"),
		schema.NotNull("_IsDeleted", "bit"),
		schema.NotNull("_JobInstanceId", "bigint"),
	}
)

// AddTables adds the tables of a source or target.
func AddTables(b *part.Builder, t *part.Table) {
	if t.Source.Document == t.Table {
		// Text for XML as well: an xml column would refuse a malformed document instead of keeping it.
		document := schema.Column{Name: "Document", Type: tsql.LongText, NotNull: true}
		layer(b, t, (*model.Table).Documents, schema.Table{
			Role: schema.Landing, Purpose: "The documents of one delivery, whole.",
			Columns: append([]schema.Column{
				schema.Identity("_DocumentId", "int"),
				schema.Nullable("_File", "nvarchar(260)"),
			}, document),
		})
	}
	input := slices.Grow(slices.Concat(inputColumns, markerColumns(t)), len(t.Inputs))
	rejected := slices.Grow(slices.Clone(rejectedColumns), len(t.Inputs))
	for _, in := range t.Inputs {
		c := part.DerivedColumn(in.Column, in.Name, tsql.LongText)
		rejected = append(rejected, c)
		if t.Format == model.DBTable {
			c.Type = in.Column.SourceType
		}
		input = append(input, c)
	}
	role := schema.Landing
	if t.IsTarget {
		role = schema.Work
	}
	layer(b, t, (*model.Table).Input, schema.Table{Role: role, Purpose: "The rows of one run, as delivered.", Columns: input})
	// SQL Server inserts in parallel only into a heap without any index. A join of filtered rows to the typed ones says HASH,
	// so that a low estimate cannot lead to a scan for each row. FORCE ORDER then keeps the server from warning of that hint.
	layer(b, t, (*model.Table).Typed, schema.Table{
		Role: schema.Work, Purpose: "The rows of one run, each value as delivered and as typed.", Columns: typedColumnsOf(t),
	})
	layer(b, t, (*model.Table).Hashes, hashesTable())
	addOverlapTable(b, t)
	layer(b, t, (*model.Table).Skipped, schema.Table{
		Role: schema.Work, Purpose: "The rows of one run that skip_unchanged passed over, with their live versions.",
		Columns: []schema.Column{
			schema.NotNull("_RowId", "bigint"),
			schema.NotNull("_VersionId", "bigint"),
		},
		Indexes: []schema.Index{schema.PrimaryKey("_VersionId")},
	})
	layer(b, t, (*model.Table).RejectedText, schema.Table{
		Role: schema.Rejected, Purpose: "The text of rejected rows. The view _Rejected adds their states.",
		Columns: rejected, Indexes: []schema.Index{schema.PrimaryKey("_RejectedId")},
	})
	history := withResolves(historyTable(t, b.Project.Vault.Reads(t.Table) || isReadSince(b, t.Table) || t.References != nil), t)
	layer(b, t, (*model.Table).History, history)
	if t.Overwrites() {
		layer(b, t, (*model.Table).Images, imagesTable(t, history))
	}
	if t.Target.Load != nil {
		layer(b, t, (*model.Table).Loaded, loadedTable(t))
	}
}

// layer adds one table under the name that the given method spells, now and before a rename.
func layer(b *part.Builder, t *part.Table, name func(*model.Table) tsql.Object, s schema.Table) {
	s.Name, s.Owner, s.Origin = name(t.Table), t.ID(), tsql.Comment(t.File)
	if t.Was != "" {
		former := *t.Table
		former.Name, former.Source.Document = t.Was, &former
		s.Was, s.OwnerWas = name(&former).Name, former.ID()
	}
	b.Tables = append(b.Tables, s)
}

func historyTable(t *part.Table, byJob bool) schema.Table {
	s := schema.Table{
		Role: schema.Stored, Purpose: tsql.Comment("The history of the rows without errors. " + t.Description), IsSCD1: t.IsSCD1,
		Columns: slices.Clone(historyColumns), Key: part.KeyParts(t.Key), RowHash: &schema.RowHash{Column: "_RowHash"},
		Indexes: []schema.Index{
			schema.PrimaryKey("_VersionId"),
			{Suffix: "Open", Unique: true, Columns: []tsql.Ident{"_KeyHash"}, Include: []tsql.Ident{"_RowHash", "_IsDeleted", "_ValidTill"},
				Where: "[_ValidTill] IS NULL"},
			{Suffix: "Raw", Columns: []tsql.Ident{"_RawHash"}, Where: "[_RawHash] IS NOT NULL"},
		},
	}
	if byJob || t.IsTarget {
		s.Indexes = append(s.Indexes, schema.IndexOn("Job", "_JobInstanceId"))
	}
	if t.IsTarget {
		s.Columns = append(s.Columns, []schema.Column{schema.NotNull("_ToLoad", "bit")}...)
		s.Indexes = append(s.Indexes, schema.Index{Suffix: "ToLoad", Columns: []tsql.Ident{"_IsDeleted", "_VersionId"},
			Include: []tsql.Ident{"_ToLoad"}, Where: "[_ToLoad] = 1"})
	}
	if !t.IsTarget {
		s.Columns = append(s.Columns, schema.Nullable("_Supersedes", "bigint"))
	}
	s.Columns = slices.Grow(append(s.Columns, scopeColumns(t)...), len(t.Columns))
	if t.Scope != nil {
		s.Indexes = append(s.Indexes, openIndex("Scope", "_ScopeHash"))
		s.Derived = []schema.Derived{{
			Name: "scope", Digest: tsql.Digest(t.ScopeHash("")), StartsDue: true,
			Action: "hash the scope of every version", Template: "migration/hash_scopes", Data: t,
		}}
	}
	if t.Matching == model.ByValues {
		s.Indexes = append(s.Indexes, openIndex("Values", "_RowHash"))
		s.MatchesOldRows = !t.Full
	}
	if t.IsOrdered() || t.IsTarget {
		s.Indexes = append(s.Indexes, schema.IndexOn("Key", "_KeyHash"))
	}
	for _, c := range t.Columns {
		s.Columns = append(s.Columns, part.StoredColumn(c))
		if c.IsSelfReference() {
			s.Columns = append(s.Columns, part.DerivedColumn(c, c.ParentKey(), tsql.HashType))
			s.Indexes = append(s.Indexes, schema.IndexOn("Parent_"+c.Name, c.ParentKey()))
		}
	}
	for _, f := range t.Fields("", false) {
		s.RowHash.Of = append(s.RowHash.Of, tsql.Ident(f.Name))
	}
	return s
}

// imagesTable has the columns of a history that a job can overwrite.
func imagesTable(t *part.Table, history schema.Table) schema.Table {
	s := schema.Table{
		Role: schema.Images, Purpose: "What each job has overwritten in the history, for an undo.", RowHash: history.RowHash,
		Columns: []schema.Column{schema.NotNull("_OverwrittenBy", "bigint"), schema.NotNull("_VersionId", "bigint")},
		Indexes: []schema.Index{schema.PrimaryKey("_OverwrittenBy", "_VersionId")},
	}
	for _, name := range slices.Concat([]tsql.Ident{"_KeyHash", "_RowHash", "_ValidFrom", "_IsDeleted", "_JobInstanceId"}, t.Stored) {
		s.Columns = append(s.Columns, *history.Column(name))
	}
	return s
}

func markerColumns(t *part.Table) []schema.Column {
	if !t.HasMarkers() {
		return nil
	}
	return []schema.Column{schema.Nullable("_IsMarker", "bit")}
}

// openIndex finds open versions by a hash.
func openIndex(suffix string, hash tsql.Ident) schema.Index {
	index := schema.IndexOn(suffix, hash)
	index.Include, index.Where = []tsql.Ident{"_IsDeleted", "_ValidTill"}, "[_ValidTill] IS NULL"
	return index
}

func scopeColumns(t *part.Table) []schema.Column {
	if t.Scope == nil {
		return nil
	}
	return []schema.Column{schema.Nullable("_ScopeHash", "binary(32)")}
}

// isReadSince reports whether a target picks rows of this table by their job.
func isReadSince(b *part.Builder, t *model.Table) bool {
	return slices.ContainsFunc(b.Project.Tables, func(other *model.Table) bool {
		return other.Target.UsesSince && slices.Contains(other.DependsOn, &t.Entity)
	})
}
