package migration

import (
	"errors"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/templates"
)

// builtIn is the Chain.TableTemplate of templates that give the same statements as etlgen's own.
const builtIn = "built-in"

// VerifyTemplates fails if the templates would now give other CREATE TABLE statements than those in the migrations.
// The files in the out folder would then show statements that no deploy runs.
func (c *Chain) VerifyTemplates(set *templates.Set) error {
	if c.TableTemplate == "" || len(c.Links) == 0 {
		return nil
	}
	digest, err := c.tableTemplate(set)
	if err == nil && digest != c.TableTemplate {
		return errors.New("the table template has changed since the tables were created, and no migration can apply such a change. " +
			"Restore it, or pass the same --templates as before. If there is only one migration and it is not deployed yet, " +
			"`etlgen migrate --amend` writes it again")
	}
	return err
}

// tableTemplate digests the statements that the templates give for the tables of the snapshot.
func (c *Chain) tableTemplate(set *templates.Set) (string, error) {
	if !set.HasHouseTemplates() {
		return builtIn, nil
	}
	tables, err := decode(c.snapshot)
	if err != nil {
		return "", err
	}
	plain, err := templates.Load("", set.Prefix())
	if err != nil {
		return "", err
	}
	house, houseErr := digestTables(set, tables)
	own, ownErr := digestTables(plain, tables)
	if house == own {
		house = builtIn
	}
	return house, errors.Join(houseErr, ownErr)
}

func digestTables(set *templates.Set, tables []schema.Table) (string, error) {
	creates, err := script.CreateTables(set, slice.Map(tables, func(t schema.Table) *schema.Table { return &t }))
	return tsql.Digest(creates...), err
}
