"""Goods that stand in solid columns on a pallet, so that most are hidden."""
