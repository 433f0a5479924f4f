package ingest

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
)

// Folder is a folder such as region=north above a file. It supplies a column that the file does not have.
type Folder struct{ Name, Value string }

// foldersOf reads the folders of a path, as Hive and Spark write them.
func foldersOf(file string) (folders []Folder) {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if plain, err := url.PathUnescape(folder); err == nil {
			folder = strings.ToValidUTF8(plain, "\uFFFD")
		}
		if name, value, found := strings.Cut(folder, "="); found && name != "" {
			folders = append(folders, Folder{name, strings.TrimPrefix(value, "__HIVE_DEFAULT_PARTITION__")})
		}
	}
	return folders
}

// DocumentName is a file's _File in E0: its name, behind those of its folders that may supply a column.
func (f *File) DocumentName(t *model.Table) string {
	name := f.Name
	for _, folder := range slices.Backward(f.Folders) {
		if t.NamesFolder(folder.Name) {
			name = strings.ToLower(folder.Name) + "=" + strings.ReplaceAll(folder.Value, "/", "%2F") + "/" + name
		}
	}
	return name
}
