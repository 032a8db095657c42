"""The places in which a pile can lie."""

from . import containers, surfaces

PILE_VARIANTS = {variant.name: variant for variant in (*surfaces.VARIANTS, *containers.VARIANTS)}
