"""Word's symbols, raised and lowered text, and equations as Unicode text."""

import unicodedata

from plainly.documents.docx.package import Element, attribute, name_of

# The Symbol font, from the characters 0x20 and 0xA0 on
_SYMBOL_LOW = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
_SYMBOL_HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"
_SYMBOL = dict(enumerate(_SYMBOL_LOW, 0x20)) | dict(enumerate(_SYMBOL_HIGH, 0xA0)) | {0xF2: "∫"}
_WINGDINGS = {0x4A: "☺", 0x6F: "□", 0xA7: "▪", 0xA8: "□", 0xE0: "→", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"}
_FONTS = {"symbol": _SYMBOL, "wingdings": _WINGDINGS}
_SCRIPTS = {
    "superscript": ("^", dict(zip("0123456789+-−=()n®™*†‡, ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ®™*†‡, ", strict=True))),
    "subscript": ("_", dict(zip("0123456789+-−=() ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ ", strict=True))),
}
_FRACTIONS = {unicodedata.normalize("NFKC", one).replace("⁄", "/"): one for one in "½⅓⅔¼¾⅕⅛"}
_PRIVATE = 0xF000


def is_symbol_font(font: str) -> bool:
    return font.lower() in _FONTS


def symbol(font: str, code: int) -> str:
    """One that Unicode has no known match for is shown as unknown, and not dropped."""
    if code > 0xFF and not _PRIVATE <= code <= _PRIVATE + 0xFF:
        return chr(code)
    return _FONTS.get(font.lower(), {}).get(code & 0xFF, "\ufffd")


def scripted(text: str, script: str) -> str:
    if script not in _SCRIPTS or text in ("st", "nd", "rd", "th"):
        return text
    sign, forms = _SCRIPTS[script]
    return "".join(map(forms.__getitem__, text)) if set(text) <= set(forms) else f"{sign}({text})"


def equation(element: Element | None) -> str:
    if element is None or name_of(element).endswith("Pr") or name_of(element) == "del":
        return ""
    name = name_of(element)

    def part(child: str) -> str:
        text = equation(element.find("{*}" + child))
        return text if text.replace(".", "").isalnum() else f"({text})"

    def sign(child: str, default: str) -> str:
        found = attribute(element.find("*/{*}" + child))
        return default if found is None else found

    if name == "t":
        return element.text or ""
    if name == "f":
        fraction = f"{part('num')}/{part('den')}"
        # After a whole number, 1/2 would be read as part of it.
        return _FRACTIONS.get(fraction, f"({fraction})")
    if name == "rad":
        return f"{scripted(equation(element.find('{*}deg')), 'superscript')}√{part('e')}"
    if name == "d":
        return (
            sign("begChr", "(")
            + sign("sepChr", "|").join(map(equation, element.iterfind("{*}e")))
            + sign("endChr", ")")
        )
    inner = "".join(map(equation, element))
    if name in ("sup", "sub"):
        return scripted(inner, "superscript" if name == "sup" else "subscript")
    return sign("chr", "∫") + inner if name == "nary" else inner
