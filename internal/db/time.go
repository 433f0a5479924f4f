package db

import (
	"database/sql"
	"time"
)

// TimeText is a parameter that casts to a datetime2(7) in UTC under any language. It is NULL for the zero time.
func TimeText(at time.Time) sql.NullString {
	return sql.NullString{String: at.UTC().Format("2006-01-02T15:04:05.0000000"), Valid: !at.IsZero()}
}
