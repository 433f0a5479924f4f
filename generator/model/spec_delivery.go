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

// filesSpec is what a source and a set can say about their files.
type filesSpec struct {
	Files texts  `toml:"files" doc:"The files in an inbox, such as customers*.csv or stock/{yyyy-MM-dd}/**/*.parquet. May be a list."`
	Parts bool   `toml:"parts" doc:"All files of one date are one delivery."`
	Ready string `toml:"ready" doc:"A marker such as _SUCCESS. The inbox takes no file before it is there."`
}

type arrivalSpec struct {
	filesSpec
	Order       string `toml:"order" enum:"name|arrival" doc:"How an inbox orders files without a date. Default: name."`
	ExpectEvery string `toml:"expect_every" doc:"The time after which the next delivery is overdue, such as 90m, 26h or 8d."`
}
