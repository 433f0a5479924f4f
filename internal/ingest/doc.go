// Package ingest reads delivered files as rows or documents. It knows no database.
//
// A file of rows goes through these stages. No stage depends on the file's format before it.
//
//	unpack           unpack.go                    an archive becomes Files
//	decode           text.go                      bytes become text
//	split into rows  csv.go, xlsx.go, parquet.go  a File becomes Grids of Records
//	find the header  layout*.go, header.go        a Grid and a table make a layout
//	keep the data    later_headers.go, footer.go  repeated headers and the footer are removed
//	map to columns   rows.go, fixed.go            a Record becomes Rows
package ingest
