package part

import "github.com/etlgen/etlgen/generator/model"

// Uses is the data of the generic procedures. They have only the statements for what the project uses.
type Uses struct {
	Documents, Copies, Inbox         bool // sources of JSON or XML, of a database table, and with files
	Parts                            bool
	Sets                             bool // of several sources
	Scopes, Feeds, Append, Keyless   bool
	Connected                        bool // a job may have to lock other tables
	Targets, Loads, Vault            bool
	Sensitive, Dependencies, Readers bool // Readers: targets or a vault
}

func usesOf(p *model.Project) (u Uses) {
	note := func(flag *bool, isUsed bool) { *flag = *flag || isUsed }
	for _, t := range p.Tables {
		note(&u.Documents, t.Format.IsDocument())
		note(&u.Copies, t.Format == model.DBTable)
		note(&u.Inbox, t.Arrival.Files.Text != "")
		note(&u.Parts, t.Arrival.Parts)
		note(&u.Sets, t.Set != nil && len(t.Set.Members) > 1)
		note(&u.Scopes, t.Scope != nil)
		note(&u.Feeds, t.Changes != nil)
		note(&u.Append, t.IsAppended())
		note(&u.Keyless, t.Matching == model.ByValues)
		note(&u.Targets, t.Kind == model.TargetKind)
		note(&u.Loads, t.Target.Load != nil)
		note(&u.Sensitive, t.SeesSensitive)
	}
	for _, e := range p.Order {
		note(&u.Dependencies, e.DependsOn != nil)
	}
	u.Vault = len(p.Order) > len(p.Tables)
	u.Connected = u.Dependencies || u.Documents
	u.Readers = u.Targets || u.Vault
	return u
}
