"""The ways in which a user can say what one object is."""

DEFAULT_PER = "object"
# Each value of `per`, with its tooltip.
PER = {
    DEFAULT_PER: "Each object of the collection, with its children. For a single mesh, each of its islands",
    "child": "Each child of a parent, with its own children, as under the root of an imported model",
    "instance": "Each instance of a scatter, realized or not, and each copy of an Array modifier",
    "connected": "Each group of islands that touch",
    "attribute": "The faces that share one value of a mesh attribute",
}
