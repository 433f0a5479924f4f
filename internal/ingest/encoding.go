package ingest

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
)

// EncodingError reports bytes that are not text in the file's encoding.
type EncodingError struct {
	Line     int
	Encoding string
}

func (e EncodingError) Error() string {
	const advice = `name the file's encoding, as in encoding = "windows-1252", or save the file as UTF-8`
	return fmt.Sprintf("line %d is not valid %s; %s", e.Line, e.Encoding, advice)
}

var errCutCharacter = errors.New("the file is cut off inside a character")

// utf8Check passes bytes on, and tells whether they are UTF-8.
type utf8Check struct {
	transform.NopResetter
	isRequired             bool // anything else is an error
	hasMultibyte, hasOther bool
}

func (c *utf8Check) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	if !c.hasOther {
		nDst, nSrc, err = encoding.UTF8Validator.Transform(dst, src, false)
		c.hasMultibyte = c.hasMultibyte || !c.isRequired && utf8.RuneCount(src[:nSrc]) < nSrc
		c.hasOther = errors.Is(err, encoding.ErrInvalidUTF8)
		isCut := atEOF && errors.Is(err, transform.ErrShortSrc)
		if isCut && c.isRequired {
			err = errCutCharacter
		}
		if c.isRequired || !isCut && !c.hasOther {
			return nDst, nSrc, err
		}
	}
	return transform.Nop.Transform(dst, src, atEOF)
}

// misread is an error if the text so far is UTF-8, but is decoded as something else. Other text is hardly ever valid UTF-8.
func (w *window) misread() error {
	if w == nil || !w.utf8.hasMultibyte || w.utf8.hasOther {
		return nil
	}
	return fmt.Errorf(`the file is UTF-8, not %s; set the encoding to "utf-8", or have the file saved with a byte-order mark`, w.encoding)
}
