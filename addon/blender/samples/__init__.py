"""Show, label, relabel, save and open samples in Blender."""
