package model

// addTable adds what sources and targets have in common, except their columns.
func (l *loader) addTable(kind Kind, name string, spec *tableSpec, at place) *Table {
	t := &Table{}
	l.addEntity(&t.Entity, kind, name, spec.entitySpec, at)
	l.tables[&t.Entity] = t
	l.project.Tables = append(l.project.Tables, t)
	l.checkSettings(&spec.readingSpec, &spec.historySpec, at)
	inherit(&spec.historySpec, &l.defaultsFor(at.file).historySpec)
	t.Full = spec.Delivery == "full"
	t.IsSCD1 = or(spec.History, "scd2") == "scd1"
	t.MaxDeletedPercent = or(spec.MaxDeletedPercent, 50)
	t.MaxShrinkPercent = or(spec.MaxShrinkPercent, map[Kind]float64{SourceKind: 10, TargetKind: 100}[kind])
	t.MaxOpenPercent = or(spec.MaxOpenPercent, 5)
	t.MaxRejectedPercent = spec.MaxRejectedPercent
	t.SkipUnchanged = or(spec.SkipUnchanged, true)
	l.own(&t.Entity, t.objects()...)
	return t
}

// finishTable resolves the key and the rules. It must run after the columns are added.
func (l *loader) finishTable(t *Table, spec *tableSpec, at place) {
	l.setDelivery(t, &spec.deliverySpec, at)
	l.checkLimits(t, at)
	for i, c := range t.Columns {
		l.checkPrepare(t, c, at.key("columns").index(i).key("prepare"))
	}
	if spec.Filter != "" {
		t.Filter = l.predicate(&t.Entity, spec.Filter, at.key("filter"))
	}
	for i, index := range spec.Indexes {
		l.addIndex(t, index, at.key("indexes").index(i))
	}
	for i, check := range spec.Check {
		l.addCheck(t, check, at.key("check").index(i))
	}
	for i, c := range spec.Cardinality {
		l.addCardinality(t, c, at.key("cardinality").index(i))
	}
	for i, r := range spec.References {
		here := at.key("references").index(i)
		l.addReference(t, l.findColumns(t, r.Columns, here.key("columns")), r.To, severity(r.Severity), here.key("to"))
	}
	l.limitSkipUnchanged(t, at.key("skip_unchanged"))
	l.later = append(l.later, func() { l.dependOnListed(&t.Entity, spec.DependsOn, at.key("depends_on")) })
}
