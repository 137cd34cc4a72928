"""An unchanged PyIceberg client. Usage: orders.py URI WAREHOUSE CREDENTIAL create|append. Prints what happened, as JSON."""

import json
import sys

import pyarrow as pa
from pyiceberg.catalog import load_catalog
from pyiceberg.exceptions import ForbiddenError

uri, warehouse, credential, step = sys.argv[1:]
# A table's own settings replace these. If the gateway gave none, the client fails here and not at AWS.
no_store = {"s3.endpoint": uri, "client.region": "nowhere"}
catalog = load_catalog("floegate", type="rest", uri=uri, warehouse=warehouse, credential=credential, **no_store)
rows = pa.table({"id": [1, 2, 3]})

if step == "create":
    catalog.create_namespace("sales")
    catalog.create_table("sales.orders", rows.schema)

refusal = None
try:
    catalog.load_table("sales.orders").append(rows)
except ForbiddenError as error:
    refusal = str(error)

table = catalog.load_table("sales.orders")
print(json.dumps({
    "refusal": refusal,
    "ids": table.scan().to_arrow()["id"].to_pylist(),
    "uuid": str(table.metadata.table_uuid),
    "metadata-location": table.metadata_location,
}))
