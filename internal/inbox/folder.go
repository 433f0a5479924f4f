// Package inbox decides which files of a folder to load, and in which order.
// Only List reads the disk. The decisions are functions of the listing, the ledger and the time.
package inbox

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/ingest"
)

// Folder is the listing of an inbox, by lower-case name. A file has a hash only once Recognize has needed it.
type Folder map[string][]*delivery.File

// List reads the names, sizes and times of the files in dir, and in those of its folders that a source's files may be in.
// It leaves out lock files, hidden ones, and folders such as _temporary.
func List(dir string, sources []*model.Table) (Folder, error) {
	folder := Folder{}
	if err := folder.add(dir, "", sources); err != nil {
		return nil, fmt.Errorf("cannot read the inbox: %w", err)
	}
	return folder, nil
}

func (f Folder) add(dir, within string, sources []*model.Table) error {
	entries, err := os.ReadDir(filepath.Join(dir, within))
	for i := 0; i < len(entries) && err == nil; i++ {
		entry, file := entries[i], &delivery.File{Name: path.Join(within, entries[i].Name())}
		isReached := func(t *model.Table) bool { return t.Arrival.Files.Reaches(file.Name) }
		if entry.IsDir() && ingest.MayHoldData(entry.Name()) && slices.ContainsFunc(sources, isReached) {
			err = f.add(dir, file.Name, sources)
		} else if key := strings.ToLower(file.Name); !entry.IsDir() && !ingest.IsHidden(entry.Name()) {
			if info, err := os.Stat(filepath.Join(dir, file.Name)); err == nil { // reading the file repeats an error
				file.Size, file.Modified = info.Size(), info.ModTime().UTC()
			}
			f[key] = append(f[key], file)
		}
	}
	return err
}

// Recognize finds the hash of each file whose name is in the ledger. It calls hash only if no delivery has the file's size and time.
// It returns the rows whose files were merely touched, with their new times, so that the next run need not read them.
func (f Folder) Recognize(ledger []delivery.LedgerRow, hash func(name string) ([]byte, error)) (touched []delivery.LedgerRow, err error) {
	for _, r := range slices.Backward(ledger) {
		for _, old := range r.Files {
			for _, file := range f[strings.ToLower(old.Name)] {
				if file.Hash == nil && file.Size == old.Size && file.Modified.Equal(old.Modified) {
					file.Hash = old.Hash
				}
			}
		}
	}
	for _, r := range slices.Backward(ledger) {
		isTouched := false
		for i, old := range r.Files {
			for _, file := range f[strings.ToLower(old.Name)] {
				if file.Hash != nil {
					continue
				}
				if file.Hash, err = hash(file.Name); err != nil {
					return nil, err
				}
				if bytes.Equal(file.Hash, old.Hash) {
					r.Files[i].Size, r.Files[i].Modified, isTouched = file.Size, file.Modified, true
				}
			}
		}
		if isTouched {
			touched = append(touched, r)
		}
	}
	return touched, nil
}

// find returns the file that has the name, in any letter case, and the content of a delivered one. It may be nil.
func (f Folder) find(old delivery.File) *delivery.File {
	return slice.Find(f[strings.ToLower(old.Name)], func(file *delivery.File) bool { return bytes.Equal(file.Hash, old.Hash) })
}

// spelling is the name that a delivered file has in the folder.
func (f Folder) spelling(old delivery.File) string {
	return cmp.Or(slices.Concat([]*delivery.File{f.find(old)}, f[strings.ToLower(old.Name)], []*delivery.File{&old})...).Name
}
