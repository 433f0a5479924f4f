// Package bench measures etlgen beside the same process written by hand, on one server in one run.
// `make bench` runs it; docs/performance.md has the method and the figures.
package bench
