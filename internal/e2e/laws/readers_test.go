package laws

import (
	"fmt"
	"strings"
)

// drawReaders draws the vault and the targets. Customer and Order always have a key.
func drawReaders(d dice, sources []source) (readers []project) {
	customer, order := sources[0], sources[1]
	if d.chance(50) {
		readers = append(readers, drawVault(d, customer, order))
	}
	if d.chance(50) {
		readers = append(readers, drawDimension(d, customer), drawFact(d, order))
		if d.chance(50) {
			readers = append(readers, total("L2.Fact_Current"))
		}
	} else if d.chance(50) {
		readers = append(readers, total("T2."+sources[len(sources)-1].name+"_Current"))
	}
	if d.chance(50) {
		readers = append(readers, drawAccount(d))
		if d.chance(40) {
			readers = append(readers, collection("L2.Account_Current"))
		}
	} else if d.chance(60) {
		readers = append(readers, collection("T2.Customer_Current"))
	}
	if d.chance(40) && !order.scd1 {
		readers = append(readers, latestOrder())
	}
	if d.chance(30) || len(readers) == 0 {
		readers = append(readers, orderWithCustomer())
	}
	if v := drawDerived(d); d.chance(60) {
		v.hasParent = true
		readers = append(readers, v.project(sources, ""))
	}
	return readers
}

// target adds the views of a target's history and open rows to its metadata.
func target(name, key, columns, metadata string) project {
	// Without a load, a withdrawn version waits for the other tool that has to delete its row.
	stored := name + " AS l" + when(!strings.Contains(metadata, "table = "), " WHERE _JobInstanceId > 0")
	return project{
		metadata: "[target." + name + "]\nkey = '" + key + "'" + metadata,
		views: []view{
			{"L2." + name, fmt.Sprintf("SELECT %s, %s, _ValidFrom, _ValidTill, _IsDeleted FROM L2.%s", key, columns, stored)},
			{"L1." + name + "_Rejected", fmt.Sprintf("SELECT %s FROM L1.%s_Rejected WHERE _State = 'open'", key, name)},
		},
	}
}

// loading adds a table of the user's.
func (p project) loading(name, columns, compared string) project {
	p.tables = append(p.tables, fmt.Sprintf("CREATE TABLE %s (%s)", name, columns))
	p.views = append(p.views, view{name, fmt.Sprintf("SELECT %s FROM %s AS l", compared, name)})
	return p
}

const idAndAmount = "{ name = 'Id', type = 'int' }, { name = 'Amount', type = 'decimal(9,2)' }"

// fromVersions is the body of a target that takes the versions of a source with their times.
func fromVersions(source string) string {
	return `
delivery = 'delta'
select = 'SELECT Id, Amount, Note, _ValidFrom AS ValidFrom, _IsDeleted AS IsGone FROM T2.[` + source + `] WHERE _JobInstanceId > @Since'
changes = { at = 'ValidFrom', operation = 'IsGone', delete = [true] }
columns = [
  ` + idAndAmount + `, { name = 'Note', type = 'varchar(9)' },
  { name = 'ValidFrom', type = 'datetime2(7)' }, { name = 'IsGone', type = 'bit', load = 'never' },
]`
}

// drawDimension is of type 2, over the versions of the customers or over their current rows.
func drawDimension(d dice, customer source) project {
	body := `
delivery = 'full'
select = 'SELECT Id, Amount, Note FROM T2.Customer_Current'
columns = [` + idAndAmount + `, { name = 'Note', type = 'varchar(9)' }]`
	if d.chance(60) && !customer.scd1 {
		body = fromVersions("Customer")
	}
	return target("Dimension", "Id", "Amount, Note", body+`
[target.Dimension.load]
table = 'dw.Dimension'
identity = 'RowKey'
history = { from = 'ValidFrom', till = 'ValidTill', current = 'IsCurrent' }
unknown = { RowKey = -1, Id = -1 }
on_delete = `+oneOf(d, "'keep'", "'close'", "{ flag = 'IsDeleted' }")).loading("dw.Dimension",
		`RowKey int IDENTITY PRIMARY KEY, Id int NOT NULL, Amount decimal(9,2), Note varchar(9),
    ValidFrom datetime2(7) NOT NULL, ValidTill datetime2(7), IsCurrent bit NOT NULL, IsDeleted bit NOT NULL DEFAULT 0`,
		"Id, Amount, Note, ValidFrom, ValidTill, IsCurrent, IsDeleted")
}

// drawFact points at a version of the dimension. Without a default, its rows wait for their customers, unless the orders do.
func drawFact(d dice, order source) project {
	const version = `Region, Amount,
		(SELECT CONCAT(Id, ' of ', CONVERT(varchar(26), ValidFrom, 121)) FROM dw.Dimension WHERE RowKey = l.CustomerKey)`
	resolve := "{ target = 'Dimension', at = 'Day'" + when(d.chance(55) && order.parent != "", ", default = -1") + " }"
	return target("Fact", "Id", version, `
delivery = 'delta'
select = 'SELECT Id, Region, Amount, Day, Parent FROM T2.Order_Current WHERE _JobInstanceId > @Since'
columns = [
  `+idAndAmount+`, { name = 'Region', type = 'char(1)' }, { name = 'Day', type = 'date' },
  { name = 'CustomerKey', type = 'int', from = 'Parent', resolve = `+resolve+` },
]
load = { table = 'dw.Fact' }`).loading("dw.Fact",
		"Id int PRIMARY KEY, Region char(1), Amount decimal(9,2), Day date, CustomerKey int REFERENCES dw.Dimension (RowKey)", "Id, "+version)
}

// total is an aggregate.
func total(of string) project {
	return target("Total", "Region", "Amount", `
delivery = 'full'
select = 'SELECT Region, SUM(Amount) AS Amount FROM `+of+` GROUP BY Region'
columns = [{ name = 'Region', type = 'char(1)' }, { name = 'Amount', type = 'decimal(12,2)' }]
load = { table = 'dw.Total', on_delete = 'delete' }`).loading("dw.Total",
		"Region char(1) PRIMARY KEY, Amount decimal(12,2)", "Region, Amount")
}

// drawAccount loads a table in which the user has two rows already. Only their keys are compared, since no undo knows what they held.
func drawAccount(d dice) project {
	delivery, since, onDelete := "full", "", oneOf(d, "'keep'", "'delete'", "'delete'", "{ flag = 'IsDeleted' }")
	if d.chance(35) {
		delivery, since = "delta", " WHERE _JobInstanceId > @Since"
	}
	p := target("Account", "Id", "Amount, Note", `
delivery = '`+delivery+`'
history = '`+oneOf(d, "scd2", "scd2", "scd2", "scd1")+`'
select = 'SELECT Id, Amount, Note FROM T2.Customer_Current`+since+`'
columns = [`+idAndAmount+`, { name = 'Note', type = 'varchar(9)' }]
load = { table = 'dw.Account', identity = 'RowKey'`+when(since == "", ", on_delete = "+onDelete)+" }").loading("dw.Account",
		`RowKey int IDENTITY PRIMARY KEY, Id int NOT NULL UNIQUE, Amount decimal(9,2), Note varchar(9), Owner varchar(9),
    IsDeleted bit NOT NULL DEFAULT 0`,
		fmt.Sprintf("Id, Owner, CASE WHEN Id NOT IN (%d, %d) THEN CONCAT(Amount, '|', Note, '|', IsDeleted) END", keyOfRegionA, keyOfUser))
	p.tables = append(p.tables, fmt.Sprintf("INSERT INTO dw.Account (Id, Owner) VALUES (%d, 'user'), (%d, 'user')", keyOfRegionA, keyOfUser))
	return p
}

// collection keeps every key that it has ever seen, and has no load.
func collection(of string) project {
	return target("Collection", "Id", "Amount", `
delivery = 'delta'
select = 'SELECT Id, Amount FROM `+of+`'
columns = [`+idAndAmount+`]`)
}

// latestOrder reads versions, and loads only the last of each key.
func latestOrder() project {
	return target("LatestOrder", "Id", "Amount, Note", fromVersions("Order")+"\nload = { table = 'dw.LatestOrder', on_delete = 'delete' }").
		loading("dw.LatestOrder", "Id int PRIMARY KEY, Amount decimal(9,2), Note varchar(9), ValidFrom datetime2(7)",
			"Id, Amount, Note, ValidFrom")
}

// orderWithCustomer joins two sources, and has no load.
func orderWithCustomer() project {
	return target("Joined", "Id", "Amount", `
delivery = 'full'
select = 'SELECT o.Id, o.Amount + c.Amount AS Amount FROM T2.Order_Current AS o JOIN T2.Customer_Current AS c ON c.Id = o.Parent'
columns = [`+idAndAmount+`]`)
}

// drawVault has two hubs and their link, and the satellites that the sources allow.
func drawVault(d dice, customer, order source) project {
	const (
		customerID = "(SELECT Id FROM DV.Hub_Customer WHERE _KeyHash = v._KeyHash)"
		pair       = `(SELECT CONCAT(o.Id, ' of ', c.Id) FROM DV.Link_Sale AS k LEFT JOIN DV.Hub_Order AS o ON o._KeyHash = k.Order_KeyHash
			LEFT JOIN DV.Hub_Customer AS c ON c._KeyHash = k.Customer_KeyHash WHERE k._KeyHash = v._KeyHash)`
	)
	var p project
	add := func(metadata, table, columns string) {
		p.metadata += metadata + "\n"
		p.views = append(p.views, view{table, "SELECT " + columns + " FROM " + table + " AS v"})
	}
	add("[hub.Customer]\nkey = 'Id'\nsources = [{ source = 'Customer' }, { source = 'Order', key = ['Parent'] }]",
		"DV.Hub_Customer", "Id, _LoadDate, _RecordSource")
	add("[hub.Order]\nkey = 'Id'\nsources = [{ source = 'Order' }]", "DV.Hub_Order", "Id, _LoadDate, _RecordSource")
	add("[link.Sale]\nhubs = { Order = 'Order', Customer = 'Customer' }\n"+
		"sources = [{ source = 'Order', keys = { Order = ['Id'], Customer = ['Parent'] } }]", "DV.Link_Sale", pair+", _LoadDate, _RecordSource")
	if !customer.scd1 {
		add("[satellite.Credit]\nparent = 'hub.Customer'\nsource = 'Customer'\ncolumns = ['Amount']",
			"DV.Sat_Credit", customerID+", Amount, _LoadDate, _IsDeleted")
		add("[pit.Customer]\nparent = 'hub.Customer'", "DV.Pit_Customer", customerID+", _ValidFrom, _ValidTill, Credit_LoadDate")
	}
	if !order.scd1 {
		// A customer has several orders, so as the driving key it makes ties.
		driver := oneOf(d, "", "Order", "Customer", "Customer")
		add("[satellite.Effect]\nparent = 'link.Sale'\nsource = 'Order'"+when(driver != "", "\ndriving_key = ['"+driver+"']"),
			"DV.Sat_Effect", pair+", _LoadDate, _IsDeleted")
	}
	return p
}
