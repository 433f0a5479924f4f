package vault

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Erasure is the data of vault/erase and vault/undo, which run before versions of a source are deleted.
type Erasure struct {
	HasHubs, HasShared bool
	Source             string
	History            tsql.Object
	PrefixedHash       tsql.SQL // the hub hash of the version s under the prefix m.[KeyPrefix]
	Mappings           []erasedMapping
	Satellites         []satellite
}

// erasedMapping is a mapping of the source to a hub or link.
type erasedMapping struct {
	hashKey
	vaultPart
	IsNonHistorized bool
}

// NewErasure collects the vault tables that a source feeds. A target feeds none.
func NewErasure(project *model.Project, t *model.Table) Erasure {
	vault := project.Vault
	e := Erasure{Source: t.ID(), History: t.History(), HasHubs: len(vault.Hubs) > 0 && t.Kind == model.SourceKind}
	e.PrefixedHash = prefixedHash("m.[KeyPrefix]", t.Key)
	for _, p := range vault.Parents() {
		for _, m := range p.Mappings {
			if m.Source == t {
				e.Mappings = append(e.Mappings, erasedMapping{newHashKey(m), newVaultPart(&p.Entity), m.Payload != nil})
			}
		}
	}
	for _, m := range vault.Satellites {
		if m.Mapping.Source == t {
			s := newSatellite(m)
			e.Satellites, e.HasShared = append(e.Satellites, s), e.HasShared || s.Shared
		}
	}
	return e
}

// parentErasure is the data of vault/forget, which deletes the rows of a hub or link that no source has any more.
type parentErasure struct {
	vaultPart
	Mappings []hashKey
	Roles    []model.Role // of a link
	Pointing []linkColumn // the columns of links that refer to this hub
	Children []tsql.Object
}

// linkColumn is a column of a link that points at a hub.
type linkColumn struct {
	Link   tsql.Object
	Column tsql.Ident
}

func addParentErasure(b *part.Builder, p *model.Parent) {
	e := parentErasure{vaultPart: newVaultPart(&p.Entity), Mappings: slice.Map(p.Mappings, newHashKey)}
	for _, link := range b.Project.Vault.Links {
		for _, role := range link.Roles {
			if &link.Parent == p {
				e.Roles = append(e.Roles, role)
			} else if &role.Hub.Parent == p {
				e.Pointing = append(e.Pointing, linkColumn{link.VaultObject(""), role.Column()})
			}
		}
	}
	for _, s := range p.Satellites {
		e.Children = append(e.Children, s.VaultObject(""))
	}
	for _, pit := range p.PITs {
		e.Children = append(e.Children, pit.VaultObject(""))
	}
	addStep(b, &p.Entity, "Forget", "vault/forget", e)
}
