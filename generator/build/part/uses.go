package part

import "github.com/etlgen/etlgen/generator/model"

// Uses is the data of the generic procedures. They have only the statements for what the project uses.
type Uses struct {
	Documents, Copies, Inbox              bool // sources of JSON or XML, of a database table, and with files
	Sets, Parts                           bool // deliveries to several sources, and of all files of a date
	Scopes, Feeds, Append, Keyless, Zones bool
	Connected                             bool // a job may have to lock other tables
	Targets, Loads, Vault, Assertions     bool
	Sensitive, Dependencies, Readers      bool // Readers: targets or a vault
}

func usesOf(p *model.Project) (u Uses) {
	note := func(flag *bool, isUsed bool) { *flag = *flag || isUsed }
	for _, t := range p.Tables {
		note(&u.Documents, t.Format.IsDocument())
		note(&u.Copies, t.Format == model.DBTable)
		note(&u.Inbox, t.Arrival.Files.Text != "")
		note(&u.Parts, t.Arrival.Parts)
		note(&u.Sets, t.Set != nil && len(t.Set.Members) > 1)
		note(&u.Zones, t.Arrival.TimeZone != "")
		note(&u.Scopes, t.Scope != nil)
		note(&u.Feeds, t.Changes != nil)
		note(&u.Append, t.IsAppended())
		note(&u.Keyless, t.Matching == model.ByValues)
		note(&u.Targets, t.Kind == model.TargetKind)
		note(&u.Loads, t.Target.Load != nil)
	}
	for _, e := range p.Order {
		note(&u.Dependencies, e.DependsOn != nil)
		note(&u.Sensitive, e.SeesSensitive)
	}
	u.Assertions = p.Assertions != nil
	u.Vault = len(p.Order) > len(p.Tables)+len(p.Assertions)
	u.Connected = u.Dependencies || u.Sets
	u.Readers = u.Targets || u.Vault
	return u
}
