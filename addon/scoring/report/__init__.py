"""The page that `score --report` writes. It is one file, and needs no network."""
