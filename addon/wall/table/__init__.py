"""Read a brick table. `read.py` takes it through the steps: cells, header, rows, numbers, totals, units, bricks."""
