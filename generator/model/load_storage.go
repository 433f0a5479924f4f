package model

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// storageOf takes each setting from the entity, or else from the [defaults] of the nearest folder that has it.
func (l *loader) storageOf(own *storageSpec, at place) schema.Storage {
	spec := or(own, storageSpec{})
	l.checkStorage(own, at)
	inherit(&spec, l.defaultsFor(at.file).Storage)
	var storage schema.Storage
	if spec.Compression != "none" {
		storage.Compression = schema.Compression(spec.Compression)
	}
	if !strings.EqualFold(spec.Filegroup, string(schema.DefaultFilegroup)) {
		storage.Filegroup = tsql.Ident(spec.Filegroup)
	}
	return storage
}

func (l *loader) checkStorage(spec *storageSpec, at place) {
	if at = at.key("storage").key("filegroup"); spec != nil && at.isSet() {
		l.checkIdentifier(spec.Filegroup, at)
	}
}

// indexableColumns are the technical columns of a history that an index may hold.
var indexableColumns = []*Column{
	{Name: "_ValidFrom", Type: tsql.MustType("datetime2(7)")},
	{Name: "_ValidTill", Type: tsql.MustType("datetime2(7)")},
	{Name: "_IsDeleted", Type: tsql.MustType("bit")},
}

// addIndex refuses a key that is wider than SQL Server's limit. The server would create that index, and then fail a load
// on the first long value.
func (l *loader) addIndex(t *Table, spec indexSpec, at place) {
	history := &Table{Entity: t.Entity, Columns: slices.Concat(t.Columns, indexableColumns)}
	key := l.findColumns(history, spec.Columns, at.key("columns"))
	l.checkKeyWidth(key, at.key("columns"))
	index := schema.IndexOn("By_"+strings.Join(Names(key), "_"), Idents(key)...)
	if len(spec.Include) > 0 {
		index.Include = Idents(l.findColumns(history, spec.Include, at.key("include")))
	}
	for _, name := range index.Include {
		if slices.Contains(index.Columns, name) {
			l.errorf(at.key("include"), "%s is already a key column of the index; remove it here", string(name))
		}
	}
	if key != nil && slices.ContainsFunc(t.Indexes, func(other schema.Index) bool { return strings.EqualFold(other.Suffix, index.Suffix) }) {
		l.errorf(at.key("columns"), "another index is already named IX_%s_%s; merge the two", t.Name, index.Suffix)
	}
	t.Indexes = append(t.Indexes, index)
}
