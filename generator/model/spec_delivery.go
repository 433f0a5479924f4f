package model

// deliverySpec says what a delivery of a source or target means.
type deliverySpec struct {
	Delivery string       `toml:"delivery" required:"unless source" enum:"full|delta|append" doc:"full deletes missing keys. delta keeps them."`
	Key      texts        `toml:"key" doc:"The columns of the business key. With [], all tracked values identify a row."`
	Scope    texts        `toml:"scope" doc:"A full delivery is complete only for its values in these columns, such as one branch."`
	Changes  *changesSpec `toml:"changes" doc:"The rows are a change feed: inserts, updates and deletes, possibly several per key."`
}

type changesSpec struct {
	Operation string   `toml:"operation" doc:"The column that says what happened to the row."`
	Delete    []scalar `toml:"delete" doc:"The values of that column that delete the key."`
	At        string   `toml:"at" doc:"The date-time column that says when each change took effect."`
	OrderBy   texts    `toml:"order_by" doc:"The columns that order the changes of a key. Without at, only the last one counts."`
}

type arrivalSpec struct {
	Files       string `toml:"files" doc:"The names of this source's files in an inbox, such as customers*.csv or stock_{yyyyMMdd}.csv."`
	Order       string `toml:"order" enum:"name|arrival" doc:"How an inbox orders files without a date. Default: name."`
	ExpectEvery string `toml:"expect_every" doc:"The time after which the next delivery is overdue, such as 90m, 26h or 8d."`
}
