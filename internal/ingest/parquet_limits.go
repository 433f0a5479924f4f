package ingest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/format"
)

// maxParquetFooter limits the metadata, which is held in memory and may repeat the longest values.
const maxParquetFooter = 64 << 20

// checkFooter reads the size that a file states before its last four letters.
func checkFooter(content *io.SectionReader) error {
	var end [8]byte
	if _, err := content.ReadAt(end[:], content.Size()-int64(len(end))); err != nil || string(end[4:]) != parquetMagic {
		return errors.New("the Parquet file is damaged or not completely written: its footer is missing")
	}
	if binary.LittleEndian.Uint32(end[:]) > maxParquetFooter {
		return fmt.Errorf("the Parquet file's metadata is larger than the limit of %d MB; write fewer row groups or shorter values",
			maxParquetFooter>>20)
	}
	return nil
}

// checkPages refuses what would need too much memory or disk. The library unpacks one whole page of each column at a time.
// It reports whether the library needs an unpacked copy.
func checkPages(content io.ReaderAt, groups []format.RowGroup, limit int64) (unpack bool, err error) {
	var total int64
	for _, group := range groups {
		var size int64
		for _, column := range group.Columns {
			// A page may repeat a value in its statistics, so only the reader can tell a row that is slightly too long.
			if size += column.MetaData.TotalUncompressedSize; size/max(1, group.NumRows) > 4*maxLine {
				return false, fmt.Errorf("a row is longer than the limit of %d MB", maxLine>>20)
			}
			for page := range parquetPages(content, column.MetaData) {
				if int64(page.UncompressedPageSize) > limit/8 {
					return false, fmt.Errorf("a page of the column %s is larger than the limit of %d MB; write smaller pages, or raise max_unpacked_mb",
						quoteAll(column.MetaData.PathInSchema), limit/8>>20)
				}
				total, unpack = total+int64(page.UncompressedPageSize), unpack || needsUnpacking(page, column.MetaData.Codec)
			}
		}
	}
	if unpack && total > limit {
		return false, unpacksTooFar(limit)
	}
	return unpack, nil
}
