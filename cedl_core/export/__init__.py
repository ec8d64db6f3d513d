"""What an analyst hands in: tables, a workbook, references and a report."""
