"""The object types, by family."""

from . import belongings, garden, household, solids, tableware

OBJECT_TYPES = {
    kind.name: kind for family in (solids, tableware, belongings, garden, household) for kind in family.OBJECT_TYPES
}
