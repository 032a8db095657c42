"""Questions that users add, and the loading of the files and packages that hold them."""
