"""Unchanged PyIceberg jobs that report no lineage. Usage: unreported.py URI WAREHOUSE CREDENTIAL."""

import sys

import pyarrow as pa
from pyiceberg.catalog import load_catalog

uri, warehouse, credential = sys.argv[1:]


def job(name):
    # A table's own settings replace these. If the gateway gave none, the client fails here and not at AWS.
    settings = {"s3.endpoint": uri, "client.region": "nowhere", "header.X-Floegate-Job": name}
    return load_catalog(name, type="rest", uri=uri, warehouse=warehouse, credential=credential, **settings)


job("reader").load_table("ol.users").scan().to_arrow()

made_up = pa.table({"id": [1]})
job("writer").create_table("ol.py_written", made_up.schema).append(made_up)

copier = job("copier")
rows = copier.load_table("ol.users").scan().to_arrow()
copier.create_table("ol.py_copy", rows.schema).append(rows)
