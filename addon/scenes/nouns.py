"""How prompts and object names spell a type."""

_SPOKEN = {"u_bolt": "U-bolt", "dice": "die", "mail_envelope": "envelope"}
_PLURALS = {"die": "dice", "leaf": "leaves", "cactus": "cacti", "torus": "tori"}


def singular(type_name: str) -> str:
    return _SPOKEN.get(type_name, type_name.replace("_", " "))


def plural(type_name: str) -> str:
    word = singular(type_name)
    if word in _PLURALS:
        return _PLURALS[word]
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return word + "es"
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + "s"


def counted(count: int, type_name: str) -> str:
    return singular(type_name) if count == 1 else plural(type_name)


def object_name(type_name: str, number: int) -> str:
    word = singular(type_name)
    return f"{word[:1].upper()}{word[1:]} {number}"
