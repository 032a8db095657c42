"""What a surface is made of: its material, finish, grain and texture."""
