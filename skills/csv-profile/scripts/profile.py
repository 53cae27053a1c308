#!/usr/bin/env python3
"""Prints a JSON profile of each column of a CSV file."""

import argparse
import csv
import json
import re
import sys
from collections import Counter

MISSING = {"", "na", "n/a", "nan", "null", "none"}
MAX_DISTINCT = 10_000
PATTERNS = {
    "integer": re.compile(r"[+-]?(0|[1-9]\d*)"),
    "number": re.compile(r"[+-]?(0|[1-9]\d*|(?=\.\d))(\.\d+)?([eE][+-]?\d{1,2})?"),
    "date": re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?"),
}


class Column:
    def __init__(self, name: str) -> None:
        self.name = name
        self.missing = 0
        self.types: Counter = Counter()
        self.values: Counter = Counter()
        self.range: dict = {}

    def add(self, cell: str) -> None:
        if cell.lower() in MISSING:
            self.missing += 1
            return
        kind = next((kind for kind, pattern in PATTERNS.items() if pattern.fullmatch(cell)), "text")
        self.types[kind] += 1
        if cell in self.values or len(self.values) < MAX_DISTINCT:
            self.values[cell] += 1
        if kind in ("integer", "number"):
            value = int(cell) if kind == "integer" else float(cell)
            self.range = {"min": min(self.range.get("min", value), value), "max": max(self.range.get("max", value), value)}

    def report(self) -> dict:
        kinds = set(self.types) - ({"integer"} if "number" in self.types else set())
        kind = {"type": "mixed", "types": dict(self.types)} if len(kinds) > 1 else {"type": next(iter(kinds), "empty")}
        counts = {"missing": self.missing, "distinct": len(self.values), "common": self.values.most_common(3)}
        return {"name": self.name, **kind, **self.range, **counts}


def profile(path: str, delimiter: str, encoding: str) -> dict:
    with open(path, newline="", encoding=encoding) as file:
        header = next((line for line in file if line.strip()), "")
        file.seek(0)
        delimiter = delimiter or max(",;\t|", key=header.count)
        records = filter(None, csv.reader(file, delimiter=delimiter))
        columns = [Column(name.strip()) for name in next(records, [])]
        rows = ragged = 0
        for record in records:
            rows += 1
            ragged += len(record) != len(columns)
            for column, cell in zip(columns, record):
                column.add(cell.strip())
    return {"delimiter": delimiter, "rows": rows, "ragged_rows": ragged, "columns": [column.report() for column in columns]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path")
    parser.add_argument("--delimiter", default="", help="default: guessed from the header")
    parser.add_argument("--encoding", default="utf-8-sig")
    options = parser.parse_args()
    try:
        print(json.dumps(profile(options.path, options.delimiter, options.encoding), ensure_ascii=False))
    except UnicodeError:
        sys.exit(f"{options.path} is not {options.encoding.replace('utf-8-sig', 'UTF-8')}: give its encoding with --encoding")
    except (OSError, csv.Error) as error:
        sys.exit(f"Cannot read {options.path}: {error}")
