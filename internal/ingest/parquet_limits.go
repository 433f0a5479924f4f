package ingest

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// maxParquetFooter limits the metadata, which is held in memory and may repeat the longest values.
const maxParquetFooter = 64 << 20

// checkFooter reads the size that a file states before its last four letters.
func checkFooter(content *io.SectionReader) error {
	var end [8]byte
	_, _ = content.ReadAt(end[:], content.Size()-int64(len(end))) // the library reports a file that is too short
	if string(end[4:]) == parquetMagic && binary.LittleEndian.Uint32(end[:]) > maxParquetFooter {
		return fmt.Errorf("the Parquet file's metadata is larger than the limit of %d MB; write fewer row groups or shorter values",
			maxParquetFooter>>20)
	}
	return nil
}

// checkRowGroup refuses what the library would need too much memory for. It unpacks one whole page of each column at a time.
func checkRowGroup(content io.ReaderAt, group format.RowGroup, maxPage int64) error {
	var size int64
	for _, column := range group.Columns {
		// On a damaged page, the library's LZ4 decoder doubles its buffer until the process dies.
		if codec := column.MetaData.Codec; codec == format.Lz4 || codec == format.Lz4Raw {
			return errors.New("the Parquet file is compressed with LZ4; write it with Snappy, Zstandard, gzip or Brotli")
		}
		// A page may repeat a value in its statistics, so only the reader can tell a row that is slightly too long.
		if size += column.MetaData.TotalUncompressedSize; size/max(1, group.NumRows) > 4*maxLine {
			return fmt.Errorf("a row is longer than the limit of %d MB", maxLine>>20)
		}
		if column.MetaData.TotalUncompressedSize > maxPage && largestPage(content, column.MetaData) > maxPage {
			return fmt.Errorf("a page of the column %s is larger than the limit of %d MB; write smaller pages, or raise max_unpacked_mb",
				quoteAll(column.MetaData.PathInSchema), maxPage>>20)
		}
	}
	return nil
}

// largestPage reads the headers of a column's pages. Damage is left for the library to report.
func largestPage(content io.ReaderAt, column format.ColumnMetaData) (size int64) {
	start := cmp.Or(column.DictionaryPageOffset, column.DataPageOffset)
	pages := bufio.NewReader(io.NewSectionReader(content, start, column.TotalCompressedSize))
	for headers := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(pages)); ; {
		var header format.PageHeader
		if headers.Decode(&header) != nil {
			return size
		}
		size = max(size, int64(header.UncompressedPageSize))
		_, _ = pages.Discard(int(header.CompressedPageSize)) // the next header fails too
	}
}
