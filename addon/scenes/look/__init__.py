"""The natural look: true materials, light from an environment map, and a camera that someone holds."""
