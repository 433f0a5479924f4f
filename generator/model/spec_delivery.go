package model

type arrivalSpec struct {
	Files string `toml:"files" doc:"The names of this source's files in an inbox, such as customers*.csv."`
}
