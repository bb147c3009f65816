"""Numbers with their units and bounds, and the words of dates."""

import re
from dataclasses import dataclass, field

from plainly_core.english.lexicon import is_content_word


def _synonyms(table: str) -> dict[str, str]:
    """ "a/b c/d" maps a and b to a, and c and d to c. An underscore is a space."""
    return {word.replace("_", " "): group.split("/")[0] for group in table.split() for word in group.split("/")}


_NUMBER_WORDS = _synonyms("""
    0/zero 1/one 2/two 3/three 4/four 5/five 6/six 7/seven 8/eight 9/nine 10/ten 11/eleven 12/twelve/dozen 13/thirteen
    14/fourteen 15/fifteen 16/sixteen 17/seventeen 18/eighteen 19/nineteen 20/twenty 30/thirty 40/forty 50/fifty
    60/sixty 70/seventy 80/eighty 90/ninety 2nd/second 3rd/third 4th/fourth 5th/fifth 6th/sixth 7th/seventh 8th/eighth
    9th/ninth 10th/tenth half once twice hundred hundreds thousand thousands million millions billion billions
    trillion
""")
_UNITS = _synonyms("""
    %/percent/per_cent $/dollar/dollars £/pound/pounds €/euro/euros ¥/yen cent/cents pence
    mg/milligram/milligrams mcg/µg/μg/microgram/micrograms g/gram/grams kg/kilogram/kilograms/kilo/kilos
    oz/ounce/ounces lb/lbs ton/tons tonne/tonnes ml/millilitre/millilitres/milliliter/milliliters
    l/litre/litres/liter/liters gallon/gallons teaspoon/teaspoons/tsp tablespoon/tablespoons/tbsp
    mm/millimetre/millimetres/millimeter/millimeters cm/centimetre/centimetres/centimeter/centimeters
    m/metre/metres/meter/meters km/kilometre/kilometres/kilometer/kilometers mi/mile/miles ft/foot/feet inch/inches
    yard/yards acre/acres hectare/hectares mph km/h °c/celsius/degrees_celsius °f/fahrenheit/degrees_fahrenheit
    °/degree/degrees second/seconds minute/minutes/min hour/hours day/days working_day/working_days/business_days
    week/weeks month/months year/years/annum decade/decades century/centuries am/a.m pm/p.m bc/bce ad/ce
    kb mb gb tb w/watt/watts kw mw kwh v/volt/volts hz khz mhz ghz
""") | {"km/h": "km/h", "h": "hour"}
_BOUNDS = _synonyms("""
    over/more_than/above/greater_than/in_excess_of/exceeding/exceed/exceeds/longer_than/older_than/higher_than
    at_least/no_less_than/not_less_than/no_fewer_than/a_minimum_of
    under/less_than/fewer_than/below/younger_than/lower_than
    at_most/up_to/no_more_than/not_more_than/not_exceeding/a_maximum_of within
    about/approximately/around/roughly/an_estimated/circa/nearly/almost
""")
_PREPOSITIONS = _synonyms("by to from before/prior_to after/following until/till since")
_PER = re.compile(r"(?:/|(?: [a-z]+)? (?:per|an?(?= (?:hour|day|week|month|year)\b)|(?:for )?(?:each|every)) )([a-z]+)")
_ONE_THING = re.compile(r"\bone ([a-z]{3,})\b")
_HOW_OFTEN = re.compile(r" (?:every|each|per|daily|weekly|monthly|an? (?:hour|day|week|month|year))\b")
_EXCEEDS = re.compile(r"\b(?:exceed(?:s|ed|ing)?|in excess of)\b", re.IGNORECASE)
_BEYOND = re.compile(r"\b(?:exce\w+|than|over|above|beyond|past|pass\w*|up to|at most|beats?|too)\b", re.IGNORECASE)
_SCALES = "hundred|thousand|million|billion|trillion"


def _either(words: dict[str, str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_PREPOSITION = re.compile(rf"\b({_either(_PREPOSITIONS)}) $")
_SPELLED = _either({word: "" for word in _NUMBER_WORDS if word.isalpha()})
_QUANTITY = re.compile(
    rf"(?:\b(?P<bound>{_either(_BOUNDS)}) )?(?P<currency>[$£€¥] ?)?"
    rf"(?P<value>(?:(?<![\w)])[-−])?(?:(?<![\w.])\.)?\d+(?:[.,:/]\d+)*(?:st|nd|rd|th)?|[¼½¾]|\b(?:{_SPELLED})\b)"
    rf"(?: (?P<scale>{_SCALES})\b)?(?:[ -]?(?P<unit>{_either(_UNITS)})(?![a-z]))?(?= ?(?P<next>[a-z]*))"
)
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_DATE_WORD = re.compile(rf"\b(?!^May [a-z])({'|'.join(f'{_MONTHS} {_DAYS}'.split())})s?\b")


@dataclass(frozen=True)
class Quantity:
    value: str
    unit: str
    bound: str  # "over", "about" and so on
    written: str = field(compare=False)
    counts: str = field(compare=False)  # the word after it, if that is a content word
    preposition: str = field(compare=False)  # "by" in "rose by 5%"
    per: str = field(compare=False)  # "kg" in "5 mg/kg", and "dose" in "40 mg per dose"

    @property
    def end_of_range(self) -> str:
        return self.preposition if self.preposition in ("from", "to") else ""


def quantities(text: str) -> list[Quantity]:
    """In order. "three" equals "3", "1,200" equals "1200", and "5 per cent" equals "5%"."""
    found = []
    text = text.lower()
    for match in _QUANTITY.finditer(text):
        value = _NUMBER_WORDS.get(match["value"]) or re.sub(r",(?=\d{3})", "", match["value"].replace("−", "-"))
        unit = (match["currency"] or "").strip() + _UNITS.get(match["unit"], "")
        # "one of them" counts nothing.
        if match["value"] == "one" and not (unit or match["bound"] or match["scale"]):
            continue
        # Nor does "once you have eaten".
        if match["value"] == "once" and not (match["bound"] or _HOW_OFTEN.match(text, match.end())):
            continue
        before = _PREPOSITION.search(text, max(0, match.start() - 12), match.start())
        per = _PER.match(text, match.end())
        found.append(
            Quantity(
                value=f"{value} {match['scale']}" if match["scale"] else value,
                unit=unit,
                bound=_BOUNDS.get(match["bound"], ""),
                written=match[0],
                counts=match["next"] if is_content_word(match["next"]) else "",
                preposition=_PREPOSITIONS[before[1]] if before else "",
                per=_UNITS.get(per[1], per[1]) if per else "",
            )
        )
    return found


def loses_limit(source: str, text: str) -> bool:
    """For limits with no number: "do not exceed the dose" is not "do not take the dose"."""
    return bool(_EXCEEDS.search(source)) and not _BEYOND.search(text)


def made_plural(source: str, text: str) -> list[str]:
    """What the source has one of and the text has any number of. "One" alone is too often a pronoun to count."""
    source, text = source.lower(), text.lower()
    things = filter(is_content_word, _ONE_THING.findall(source))

    def plurals(thing: str, within: str) -> int:
        return len(re.findall(rf"\b{re.escape(thing)}e?s\b", within))

    return [thing for thing in things if f"one {thing}" not in text and plurals(thing, text) > plurals(thing, source)]


def date_words(text: str) -> set[str]:
    return set(_DATE_WORD.findall(text))
