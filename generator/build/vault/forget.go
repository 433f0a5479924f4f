package vault

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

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
