"""An unchanged Spark that runs the SQL posted to it. Usage: spark_sql.py PORT [KEY=VALUE...]. Replies with the rows or the error, as JSON."""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

spark = SparkSession.builder.config(map={
    "spark.master": "local[2]",
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
    **dict(setting.split("=", 1) for setting in sys.argv[2:]),
}).getOrCreate()


class Statements(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply({"version": spark.version})

    def do_POST(self):
        statement = self.rfile.read(int(self.headers["Content-Length"])).decode()
        try:
            rows = spark.sql(statement).collect()
            self.reply({"rows": [" ".join(map(str, row)) for row in rows]})
        except (Py4JJavaError, PySparkException) as error:
            causes = [line for line in str(error).splitlines() if not line.startswith("\t")]
            self.reply({"error": "\n".join(causes)})

    def reply(self, document):
        body = json.dumps(document).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)


HTTPServer(("127.0.0.1", int(sys.argv[1])), Statements).serve_forever()
