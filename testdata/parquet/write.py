"""Writes the Parquet files of this folder with pyarrow and DuckDB's command line. Run it here."""
import io
import subprocess
import zipfile
from datetime import date, datetime, time, timezone
from decimal import Decimal

import numpy
import pyarrow as pa
import pyarrow.parquet as pq

table = pa.table({
    "Id": pa.array([1, 2, 3], pa.int32()),
    "Name": ["Müller 東京", None, "00123"],
    "Price": pa.array([Decimal("12.50"), None, Decimal("-0.05")], pa.decimal128(9, 2)),
    "Huge": pa.array([Decimal("1234567890123456789012345678.0123456789"), None, Decimal("-1")], pa.decimal128(38, 10)),
    "Day": [date(2024, 2, 29), None, date(1899, 12, 31)],
    "Local": pa.array([datetime(2024, 3, 1, 10, 11, 12, 123456), None, datetime(1969, 12, 31, 23, 59, 59, 500000)], pa.timestamp("us")),
    "Utc": pa.array([datetime(2024, 3, 1, 10, 11, 12, 123000, timezone.utc), None, datetime(9999, 12, 31, tzinfo=timezone.utc)],
                    pa.timestamp("ms", "UTC")),
    "Clock": pa.array([time(8, 30, 0, 250000), None, time(0)], pa.time64("us")),
    "Ratio": [0.1, None, 1e300],
    "Flag": [True, None, False],
    "Count": pa.array([2**64 - 1, None, 0], pa.uint64()),
    "Tags": [["a", "b"], None, []],
    "Bytes": [b"\xff\x00", None, b"ok"],
})
pq.write_table(table, "pyarrow.parquet", row_group_size=2, store_schema=False)
pq.write_table(table.select(["Id", "Local"]), "int96.parquet", use_deprecated_int96_timestamps=True, compression="gzip", store_schema=False)
pq.write_table(table.select(["Id"]), "lz4.parquet", compression="lz4", store_schema=False)
pq.write_table(table.select(["Id"]).slice(0, 0), "no_rows.parquet", store_schema=False)
pq.write_table(pa.table({
    "Id": [1, 2, 3],
    "Home": [{"Town": "Ulm", "Geo": {"Lat": 48.4}}, None, {"Town": "Kiel", "Geo": None}],
    "Half": numpy.array([-1.5, 2**-24, "nan"], numpy.float16),
    "Seen": pa.array([1709287872123456000, None, 1709287872000000001], pa.timestamp("ns")),
}), "nested.parquet", store_schema=False)
with zipfile.ZipFile("depots.zip", "w") as archive:
    archive.writestr("out/_SUCCESS", "")
    for depot, counts in {"Bad%20Ems": [4, 6], "Kiel": [9, 1]}.items():
        part = io.BytesIO()
        pq.write_table(pa.table({"Item": ["nut", "bolt"], "Count": counts}), part, store_schema=False)
        archive.writestr(f"out/depot={depot}/part-00000.parquet", part.getvalue())
subprocess.run(["duckdb", "-c", """COPY (SELECT *, '0e984725-c51c-4bf4-9960-e1c80e27aba0'::UUID AS Guid FROM 'pyarrow.parquet')
    TO 'duckdb.parquet' (COMPRESSION zstd)"""], check=True)
