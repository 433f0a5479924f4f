package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// parquetPages yields the header and the content of a column's pages. Damage ends them, and is left for the library to report.
func parquetPages(file io.ReaderAt, column format.ColumnMetaData) iter.Seq2[format.PageHeader, io.Reader] {
	return func(yield func(format.PageHeader, io.Reader) bool) {
		chunk := io.NewSectionReader(file, cmp.Or(column.DictionaryPageOffset, column.DataPageOffset), column.TotalCompressedSize)
		for buffered := bufio.NewReader(chunk); ; buffered.Reset(chunk) {
			var header format.PageHeader
			if thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&header) != nil || header.CompressedPageSize < 0 {
				return
			}
			size := int64(header.CompressedPageSize)
			end, err := chunk.Seek(size-int64(buffered.Buffered()), io.SeekCurrent)
			if err != nil || !yield(header, io.NewSectionReader(chunk, end-size, size)) {
				return
			}
		}
	}
}

// levelBytes is the size of what a page of version 2 has, never compressed, before its values.
func levelBytes(page format.PageHeader) int32 {
	return page.DataPageHeaderV2.V.DefinitionLevelsByteLength + page.DataPageHeaderV2.V.RepetitionLevelsByteLength
}

// needsUnpacking is true for a page that the library cannot decompress: one without values, or in LZ4, of which
// it does not know Hadoop's form, and on whose damage it doubles its buffer until the process dies.
func needsUnpacking(page format.PageHeader, codec format.CompressionCodec) bool {
	return codec == format.Lz4 || codec == format.Lz4Raw || codec != format.Uncompressed && page.CompressedPageSize == levelBytes(page)
}

// unpackParquet writes a copy of a file without compression. It changes the metadata to describe the copy.
func unpackParquet(file io.ReaderAt, metadata *format.FileMetaData, to *spool) error {
	out := bufio.NewWriter(to) // Flush repeats the error of a write
	encoder := thrift.NewEncoder(new(thrift.CompactProtocol).NewWriter(out))
	offset := func() int64 { return to.size + int64(out.Buffered()) }
	_, _ = out.WriteString(parquetMagic)
	for _, group := range metadata.RowGroups {
		for i := range group.Columns {
			column, start := &group.Columns[i].MetaData, offset()
			for page, content := range parquetPages(file, *column) {
				plain, err := unpackPage(page, content, column.Codec)
				page.CompressedPageSize, page.CRC = int32(len(plain)), 0
				if err = cmp.Or(err, encoder.Encode(&page)); err != nil {
					return err
				}
				_, _ = out.Write(plain)
			}
			column.Codec, column.DictionaryPageOffset = format.Uncompressed, 0
			column.DataPageOffset, column.TotalCompressedSize = start, offset()-start
		}
	}
	start := offset()
	err := encoder.Encode(metadata)
	_, _ = out.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(offset()-start)), parquetMagic...))
	return cmp.Or(err, out.Flush())
}

func unpackPage(page format.PageHeader, content io.Reader, codec format.CompressionCodec) ([]byte, error) {
	data, err := io.ReadAll(content)
	if page.CRC != 0 && uint32(page.CRC) != crc32.ChecksumIEEE(data) {
		return nil, parquet.ErrCorrupted
	}
	levels, packed := data[:levelBytes(page)], data[levelBytes(page):]
	if isCompressed, isStated := page.DataPageHeaderV2.V.IsCompressed.Get(); err != nil || len(packed) == 0 || isStated && !isCompressed {
		return data, err
	}
	values := make([]byte, int(page.UncompressedPageSize)-len(levels))
	if codec != format.Lz4 && codec != format.Lz4Raw {
		values, err = parquet.LookupCompressionCodec(codec).Decode(values, packed)
	} else if !unpackHadoopLZ4(packed, values) && !unpackLZ4(packed, values) {
		err = errors.New("a page is not valid LZ4")
	}
	return append(bytes.Clone(levels), values...), err
}

func unpackLZ4(block, into []byte) bool {
	n, err := lz4.UncompressBlock(block, into)
	return err == nil && n == len(into)
}

// unpackHadoopLZ4 reads blocks that each follow their unpacked and their packed size.
func unpackHadoopLZ4(blocks, into []byte) bool {
	for len(blocks) >= 8 {
		size, end := int64(binary.BigEndian.Uint32(blocks)), 8+int64(binary.BigEndian.Uint32(blocks[4:]))
		if size > int64(len(into)) || end > int64(len(blocks)) || !unpackLZ4(blocks[8:end], into[:size]) {
			return false
		}
		blocks, into = blocks[end:], into[size:]
	}
	return len(into) == 0
}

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
