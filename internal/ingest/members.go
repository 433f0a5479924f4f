package ingest

import (
	"archive/zip"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
)

// MissingError says that an archive or workbook lacks the member or sheet that a source reads.
type MissingError struct{ error }

// chooseMembers keeps the files that match `members`. Without that setting it keeps those that match `files` or, if
// none does, all. Folders, markers and hidden files are left out.
func chooseMembers(all []*zip.File, source model.Source) ([]*zip.File, error) {
	visible := slice.Filter(all, func(m *zip.File) bool {
		return !strings.HasSuffix(memberPath(m), "/") && MayHoldData(path.Base(memberPath(m)))
	})
	matching := slice.Filter(visible, func(m *zip.File) bool { return IsMember(source, memberPath(m)) })
	names := slice.Map(visible, memberPath)
	switch {
	case len(visible) == 0:
		return nil, errors.New("the archive holds no file")
	case len(matching) > 0:
		return matching, nil
	case source.Members != "":
		return nil, MissingError{fmt.Errorf("no file in the archive matches members = %q; it has %s", source.Members, quoteAll(names))}
	}
	return visible, nil
}

// MayHoldData is false for hidden files, and for markers such as _SUCCESS.
func MayHoldData(name string) bool {
	return !IsHidden(name) && (!strings.HasPrefix(name, "_") || path.Ext(name) != "")
}

// IsHidden reports whether a name is that of a hidden file, of an Office lock file, or of one that Windows Explorer leaves.
func IsHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") ||
		strings.EqualFold(name, "Thumbs.db") || strings.EqualFold(name, "desktop.ini")
}

// IsMember reports whether the source's patterns match a path within an archive.
func IsMember(source model.Source, member string) bool {
	if source.Members == "" {
		return source.Files.Matches(path.Base(member))
	}
	return matchesPattern(source.Members, member) || matchesPattern(source.Members, path.Base(member))
}

// matchesPattern compares a name with a pattern of * and ?, in any letter case.
func matchesPattern(pattern, name string) bool {
	matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name)) // a wrong pattern matches nothing
	return matched
}
