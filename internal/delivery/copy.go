package delivery

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"

	mssql "github.com/microsoft/go-mssqldb"
	"golang.org/x/sync/errgroup"
)

func (d *delivery) destination() (table string, columns []string) {
	if d.result.Documents {
		return d.table.Documents().String(), []string{"_File", "Document"}
	}
	columns = []string{"_RowNumber", "_File", "_Faults"}
	for _, c := range d.table.Columns {
		columns = append(columns, c.Name)
	}
	columns = append(columns, "_Corrects")
	return d.table.Input().String(), append(columns, "_IsMarker")[:d.width()]
}

func (d *delivery) width() int {
	if d.table.HasMarkers() {
		return len(d.table.Columns) + 5
	}
	return len(d.table.Columns) + 4
}

func (d *delivery) copy(ctx context.Context, conn *sql.Conn) error {
	defer d.progress.clear()
	batches := make(chan [][]any, 4)
	group, reading := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(batches)
		return d.read(reading, batches)
	})
	group.Go(func() (failure error) {
		// Told of a lost connection, Raw would close it, and for that wait forever for the open transaction.
		err := conn.Raw(func(driverConn any) error {
			server, ok := driverConn.(*mssql.Conn)
			if !ok {
				return fmt.Errorf("cannot bulk copy through a %T", driverConn)
			}
			table, columns := d.destination()
			failure = send(server.CreateBulkContext(ctx, table, columns), batches)
			return nil
		})
		return cmp.Or(err, failure)
	})
	return group.Wait()
}

// send completes the stream even after the reader has failed, so that the connection can still roll back.
func send(bulk *mssql.Bulk, batches <-chan [][]any) error {
	bulk.Options = mssql.BulkOptions{Tablock: true, KeepNulls: true}
	for batch := range batches {
		for _, row := range batch {
			if err := bulk.AddRow(row); err != nil {
				_, _ = bulk.Done()
				return fmt.Errorf("cannot copy the rows (`etlgen drift` tells whether the database matches the metadata): %w", err)
			}
		}
	}
	_, err := bulk.Done()
	return err
}
