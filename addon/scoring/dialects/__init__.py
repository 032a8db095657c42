"""How each family of models is asked, and how its replies are read and written."""
