"""How prompts and object names spell a type."""

_SPOKEN = {
    "u_bolt": "U-bolt",
    "dice": "die",
    "mail_envelope": "envelope",
    "cross_head_screw": "cross-head screw",
    "four_stud_brick": "four-stud toy brick",
    "six_stud_brick": "six-stud toy brick",
    "round_head_screw": "round-head screw",
    "two_hole_button": "two-hole button",
    "four_hole_button": "four-hole button",
}
# By a noun's last word. Beyond the catalogues' own, those that users are likely to count.
_PLURALS = {
    "die": "dice",
    "cactus": "cacti",
    "torus": "tori",
    "person": "people",
    "child": "children",
    "man": "men",
    "woman": "women",
    "mouse": "mice",
    "goose": "geese",
    "foot": "feet",
    "tooth": "teeth",
    "knife": "knives",
    **{word: word[:-1] + "ves" for word in ("leaf", "loaf", "shelf", "bookshelf", "wolf", "calf", "scarf")},
    **{word: word + "es" for word in ("tomato", "potato", "domino")},
    **{word: word for word in ("sheep", "fish", "deer", "aircraft")},
}


def singular(type_name: str) -> str:
    return _SPOKEN.get(type_name, type_name.replace("_", " "))


def plural(type_name: str) -> str:
    word, of, rest = singular(type_name).partition(" of ")
    if of:
        return plural(word) + of + rest
    last = word.rpartition(" ")[2]
    if irregular := _PLURALS.get(last.lower()):
        return word.removesuffix(last) + last[0] + irregular[1:]
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return word + "es"
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + "s"


def seems_plural(noun: str) -> bool:
    head = noun.lower().partition(" of ")[0].rpartition(" ")[2]
    if head in _PLURALS or head in _SPOKEN:
        return False
    return head in _PLURALS.values() or (head.endswith("s") and not head.endswith(("ss", "us", "is", "lens")))


def counted(count: int, type_name: str) -> str:
    return singular(type_name) if count == 1 else plural(type_name)


def object_name(type_name: str, number: int) -> str:
    word = singular(type_name)
    return f"{word[:1].upper()}{word[1:]} {number}"
