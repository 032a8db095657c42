"""Import users' models into a library, and keep assets in a .blend file."""
