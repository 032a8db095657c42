"""The natural look of piles: bare metal, worn containers, and tools on the bench beside them."""
