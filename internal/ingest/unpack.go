package ingest

import (
	"archive/zip"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
)

// The bytes with which the formats start.
const (
	gzipMagic     = "\x1F\x8B"
	zipMagic      = "PK\x03\x04"
	emptyZipMagic = "PK\x05\x06"
	parquetMagic  = "PAR1"
)

// maxPackings is how deeply archives may be nested.
const maxPackings = 3

// foreignFormats are recognized only to tell the sender what to do.
var foreignFormats = []struct {
	offset        int
	magic, advice string
}{
	{0, "\xD0\xCF\x11\xE0", "this is an .xls workbook or one with a password; save it as .xlsx without a password"},
	{0, "\xFF\xFE\x00\x00", "this is UTF-32 text; save it as UTF-8"},
	{0, "7z\xBC\xAF\x27\x1C", "this is a 7z archive; send it as .zip or .gz"},
	{0, "Rar!\x1A\x07", "this is a RAR archive; send it as .zip or .gz"},
	{0, "\xFD7zXZ\x00", "this is an xz archive; send it as .zip or .gz"},
	{0, "\x28\xB5\x2F\xFD", "this is a Zstandard archive; send it as .zip or .gz"},
	{4, "1AY&SY", "this is a bzip2 archive; send it as .zip or .gz"},
	{257, "ustar\x00", "this is a tar archive; send its files as .zip"},
	{257, "ustar  \x00", "this is a tar archive; send its files as .zip"},
}

// Unpack calls read with the file itself or, if it is a gzip or zip archive, with each of the source's files in it.
func (f *File) Unpack(source model.Source, read func(*File) error) error {
	u := &unpacker{source: source, left: source.UnpackLimit(), read: read}
	return u.unpack(f, 0)
}

type unpacker struct {
	source model.Source
	left   int64 // bytes that may still be unpacked
	read   func(*File) error
}

func (u *unpacker) unpack(f *File, depth int) error {
	start := f.Start(512)
	for _, foreign := range foreignFormats {
		if strings.HasPrefix(start[min(foreign.offset, len(start)):], foreign.magic) {
			return errors.New(foreign.advice)
		}
	}
	switch {
	case depth > maxPackings:
		return fmt.Errorf("archives are nested more than %d levels deep", maxPackings)
	case strings.HasPrefix(start, gzipMagic):
		return u.gunzip(f, depth)
	case strings.HasPrefix(start, zipMagic), strings.HasPrefix(start, emptyZipMagic):
		return u.unzip(f, depth)
	}
	return u.read(f)
}

// spend counts unpacked bytes against the limit.
func (u *unpacker) spend(bytes uint64) error {
	if bytes > uint64(u.left) {
		return unpacksTooFar(u.source.UnpackLimit())
	}
	u.left -= int64(bytes)
	return nil
}

func unpacksTooFar(limit int64) error {
	return fmt.Errorf("the file unpacks to more than the limit of %d MB; if that is expected, raise max_unpacked_mb", limit>>20)
}

func damagedArchive(err error) error {
	return fmt.Errorf("the archive or workbook is damaged or not completely written: %w", err)
}

// gunzip unpacks twice. A gzip file does not state its size, and the first pass refuses one that is too large or cut
// before any of its rows is sent to the server.
func (u *unpacker) gunzip(f *File, depth int) error {
	packed, err := f.randomAccess()
	if err != nil {
		return err
	}
	content, err := gzip.NewReader(packed)
	if err != nil {
		return damagedArchive(err)
	}
	size, err := io.Copy(io.Discard, io.LimitReader(content, u.left+1))
	if err != nil {
		return damagedArchive(err)
	}
	if err := u.spend(uint64(size)); err != nil {
		return err
	}
	if err := content.Reset(f.stream); err != nil {
		return damagedArchive(err)
	}
	inner := NewFile(gzipExtension.ReplaceAllString(f.Name, ""), content)
	defer inner.Close()
	inner.Member, inner.Folders = f.Member, f.Folders
	return u.unpack(inner, depth+1)
}

var gzipExtension = regexp.MustCompile(`(?i)\.gz$`)

func openZip(f *File) (*zip.Reader, error) {
	packed, err := f.randomAccess()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(packed, packed.Size())
	if err != nil {
		return nil, damagedArchive(err)
	}
	return archive, nil
}

// memberPath spells the name of an archive's member with forward slashes.
func memberPath(member *zip.File) string {
	return strings.ToValidUTF8(strings.ReplaceAll(member.Name, `\`, "/"), "\uFFFD")
}

func (u *unpacker) unzip(f *File, depth int) (err error) {
	archive, err := openZip(f)
	if err != nil {
		return err
	}
	members := archive.File
	isWorkbook := slices.ContainsFunc(members, isOfficePart)
	if !isWorkbook {
		if members, err = chooseMembers(members, u.source); err != nil {
			return err
		}
	}
	// The zip library fails on a member that outgrows the size that it states.
	for _, member := range members {
		if err := cmp.Or(checkPacking(member), u.spend(member.UncompressedSize64)); err != nil {
			return err
		}
	}
	if isWorkbook {
		return u.read(f)
	}
	for _, member := range members {
		if err := u.unzipMember(f, member, depth); err != nil {
			return fmt.Errorf("%s: %w", memberPath(member), err)
		}
	}
	return nil
}

// isOfficePart recognizes a workbook, even of an unsupported kind, so that its parts are not mistaken for data files.
func isOfficePart(member *zip.File) bool {
	return slices.Contains([]string{workbookPart, "[content_types].xml", "meta-inf/manifest.xml"}, strings.ToLower(memberPath(member)))
}

var zipMethods = map[uint16]string{9: "Deflate64", 12: "bzip2", 14: "LZMA", 93: "Zstandard", 95: "xz", 98: "PPMd"}

// checkPacking refuses a member that the zip library cannot unpack.
func checkPacking(member *zip.File) error {
	const encrypted = 0x1
	switch {
	case member.Flags&encrypted != 0:
		return errors.New("the archive has a password; send it without one")
	case member.Method != zip.Store && member.Method != zip.Deflate:
		return fmt.Errorf("the archive is compressed with %s; pack it with Deflate, or send it as .gz",
			cmp.Or(zipMethods[member.Method], fmt.Sprint("method ", member.Method)))
	}
	return nil
}

func (u *unpacker) unzipMember(archive *File, member *zip.File, depth int) error {
	content, err := member.Open()
	if err != nil {
		return damagedArchive(err)
	}
	defer func() { _ = content.Close() }()
	inner := NewFile(memberPath(member), content)
	defer inner.Close()
	inner.Member, inner.Folders = path.Join(archive.Member, memberPath(member)), slices.Concat(archive.Folders, inner.Folders)
	return u.unpack(inner, depth+1)
}
