package delivery

import (
	"errors"
	"slices"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/ingest"
)

// Share is the files that one source of a set takes.
type Share struct {
	Source *model.Table
	Paths  []string
}

// Split shares out files among the sources of a set. The user may have named one of them, and a delta goes to that one alone.
func Split(set *model.Set, named *model.Table, paths []string, options Options) (shares []Share, err error) {
	if named != nil && options.Delta {
		return []Share{{named, paths}}, nil
	}
	taken := map[*model.Table][]string{}
	for _, path := range paths {
		receivers, err := set.Receivers(path, named)
		if err != nil {
			return nil, err
		}
		for _, t := range receivers {
			taken[t] = append(taken[t], path)
		}
	}
	for _, t := range set.Members {
		if taken[t] != nil {
			shares = append(shares, Share{t, taken[t]})
		}
	}
	return shares, nil
}

// Check reads the files without delivering them.
func Check(shares []Share, options Options) error {
	deliveries, err := newDeliveries(shares, options)
	for i := 0; i < len(deliveries) && err == nil; i++ {
		err = deliveries[i].readFiles(func([]any, int) error { return nil })
	}
	return err
}

// newDeliveries prepares a delivery for each share. It leaves out an optional source that an archive or workbook has nothing for.
func newDeliveries(shares []Share, options Options) (deliveries []*delivery, err error) {
	for _, share := range shares {
		if len(shares) > 1 && share.isLeftOut(options.Inbox) {
			continue
		}
		d, err := newDelivery(share.Source, share.Paths, options)
		if err == nil && options.AsOf.IsZero() {
			d.options.IsUTC = false
			d.options.AsOf, err = dateOfNames(d.table, d.names)
		}
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(deliveries, func(other *delivery) bool { return other.table == d.table }) { // they share documents
			deliveries = append(deliveries, d)
		}
	}
	return deliveries, nil
}

func (s Share) isLeftOut(inbox string) bool {
	d, err := newDelivery(s.Source, s.Paths, Options{Inbox: inbox})
	if err == nil && s.Source.IsOptional {
		err = d.readFiles(func([]any, int) error { return ingest.ErrEnough })
	}
	_, isMissing := errors.AsType[ingest.MissingError](err)
	return isMissing
}
