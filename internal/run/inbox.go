package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/ingest"
)

// Inbox is a folder whose files are taken one after another.
type Inbox struct {
	Dir      string
	Project  *model.Project
	Progress io.Writer
}

// Take ingests and runs the new files of the given tables, parents first. A source stops at its first file that does
// not come through, so that its deliveries keep their order. Take returns the tables that are left to run.
func (r *Run) Take(ctx context.Context, inbox Inbox, tables []Table) (rest []Table, err error) {
	if tables, err = r.withSharers(ctx, inbox, tables); err != nil {
		return nil, err
	}
	var sources []*model.Table
	for _, t := range tables {
		if source := inbox.Project.Source(t.Name); source != nil {
			sources = append(sources, source)
		}
	}
	unlock, err := r.lockInbox(ctx, sources)
	if err != nil {
		return nil, err
	}
	defer unlock()
	arrivals, err := ingest.Inbox(ctx, r.pool, inbox.Dir, sources)
	if err != nil {
		return nil, err
	}
	if !r.options.AsOf.IsZero() && hasTwoOfOneSource(arrivals) {
		return nil, fmt.Errorf("one as-of time cannot serve several files of one source; take them from %s one at a time", inbox.Dir)
	}
	ran := map[string]bool{}
	for _, source := range sources {
		files := slices.DeleteFunc(slices.Clone(arrivals), func(a ingest.Arrival) bool { return a.Table != source })
		if len(files) == 0 {
			continue
		}
		members := slices.DeleteFunc(slices.Clone(tables), func(t Table) bool { return !sharesFiles(inbox.Project.Source(t.Name), source) })
		for _, parent := range ancestors(members, tables) {
			if !ran[parent] {
				ran[parent] = true
				if err := r.Table(ctx, parent); err != nil {
					return nil, err
				}
			}
		}
		for _, member := range members {
			ran[member.Name] = true
		}
		if err := r.takeFiles(ctx, inbox, files, members); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(tables), func(t Table) bool { return ran[t.Name] }), nil
}

// withSharers adds the sources that share the documents of those to run, since a file is a delivery to all of them.
func (r *Run) withSharers(ctx context.Context, inbox Inbox, tables []Table) ([]Table, error) {
	all, err := Tables(ctx, r.pool, nil)
	if err != nil {
		return nil, err
	}
	has := func(tables []Table, name string) bool {
		return slices.ContainsFunc(tables, func(t Table) bool { return strings.EqualFold(t.Name, name) })
	}
	for _, source := range inbox.Project.Tables {
		if len(tables) < len(all) || source.Source.Files == "" || has(all, source.ID()) {
			continue
		}
		file, err := ingest.Holds(inbox.Dir, source)
		if err != nil {
			return nil, err
		}
		if file != "" {
			return nil, fmt.Errorf("%s is for %s, which is not deployed; run `etlgen migrate` and `etlgen deploy`", file, source.ID())
		}
	}
	return slices.DeleteFunc(all, func(t Table) bool {
		source := inbox.Project.Source(t.Name)
		return !has(tables, t.Name) && (source == nil || source.Source.Document == nil || !slices.ContainsFunc(tables, func(named Table) bool {
			return sharesFiles(inbox.Project.Source(named.Name), source.Source.Document)
		}))
	}), nil
}

// lockInbox makes runs that overlap take turns, since both would find the same files new.
func (r *Run) lockInbox(ctx context.Context, sources []*model.Table) (unlock func(), err error) {
	var owners []string
	for _, source := range sources {
		if owner := cmp.Or(source.Source.Document, source); owner.Source.Files != "" {
			owners = append(owners, owner.ID())
		}
	}
	slices.Sort(owners)
	tx, err := r.pool.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = tx.Rollback() }
	for _, owner := range slices.Compact(owners) {
		if _, err := tx.ExecContext(ctx, `EXEC etl.Lock @p1, 'Exclusive';`, "The inbox of "+owner); err != nil {
			unlock()
			return nil, err
		}
	}
	return unlock, nil
}

func hasTwoOfOneSource(arrivals []ingest.Arrival) bool {
	seen := map[*model.Table]bool{}
	for _, a := range arrivals {
		seen[a.Table] = true
	}
	return len(seen) < len(arrivals)
}

func sharesFiles(t, owner *model.Table) bool {
	return t != nil && (t == owner || t.Source.Document == owner)
}

// ancestors lists, in run order, the other tables that must run before the members.
func ancestors(members, tables []Table) []string {
	needed := map[string]bool{}
	var names []string
	for _, t := range slices.Backward(tables) {
		isMember := slices.ContainsFunc(members, func(m Table) bool { return m.Name == t.Name })
		if !isMember && !needed[t.Name] {
			continue
		}
		if !isMember {
			names = slices.Insert(names, 0, t.Name)
		}
		for _, parent := range t.DependsOn {
			needed[parent] = true
		}
	}
	return names
}

// takeFiles delivers and runs the files of one source, after a delivery that is still pending.
func (r *Run) takeFiles(ctx context.Context, inbox Inbox, files []ingest.Arrival, members []Table) error {
	source := files[0].Table
	for i := 0; ; i++ {
		blocked := false
		for _, member := range members {
			state, err := unfinishedState(ctx, r.pool, member.Name)
			// A full delivery that an earlier run refused gives way to a newer one.
			if err == nil && (state == "pending" || state == "refused" && (!source.Full || r.options.Accept)) {
				if err = r.Table(ctx, member.Name); err == nil {
					state, err = unfinishedState(ctx, r.pool, member.Name)
				}
				blocked = blocked || state != ""
			}
			if err != nil {
				return err
			}
		}
		if i == len(files) {
			return nil
		}
		if blocked {
			r.Notes = append(r.Notes, fmt.Sprintf("%s: %d more in the inbox, from %s on, behind the delivery that did not come through.", source.ID(), len(files)-i, filepath.Base(files[i].Path)))
			return nil
		}
		still, err := ingest.WaitUntilStill(ctx, files[i].Path)
		if still {
			_, err = ingest.Deliver(ctx, r.pool, source, []string{files[i].Path}, ingest.Options{Progress: inbox.Progress})
		}
		if !still && err == nil || errors.Is(err, ingest.ErrChanged) {
			r.Notes = append(r.Notes, fmt.Sprintf("%s: %s is still being written. A later run takes it.", source.ID(), filepath.Base(files[i].Path)))
			return nil
		} else if err != nil {
			return r.refuseFile(ctx, members, err)
		}
	}
}

// refuseFile records a file that could not be read as a failed job, so that the dependants are skipped and status shows it.
func (r *Run) refuseFile(ctx context.Context, members []Table, cause error) error {
	session, err := r.pool.Conn(ctx)
	if err != nil {
		return errors.Join(cause, err)
	}
	defer func() { _ = session.Close() }()
	for _, member := range members {
		if err := r.logFailure(ctx, session, member.Name, ownError, cause.Error()); err != nil {
			return errors.Join(cause, err)
		}
	}
	return nil
}
