"""Curves in CSV, TSV, plain text and workbooks."""
