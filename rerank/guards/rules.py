"""Rules that reject a candidate for changing what its source says. Each yields its reasons in plain words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from plainly_core.english.facts import lists, logic
from plainly_core.english.facts.literals import literals, term_pattern, without_literals
from plainly_core.english.facts.names import Name, names, pieces
from plainly_core.english.facts.quantities import Quantity, date_words, loses_limit, made_plural, quantities
from plainly_core.english.lexicon import content_stems
from plainly_core.english.sentences import split_sentences
from plainly_core.english.tokens import plain_typography, words
from plainly_core.errors import PlainlyError

LEVELS = ("light", "medium", "strong")
LONGEST = 3000  # characters of a source and a candidate; the guards' cost grows with their square


def check_level(level: str) -> None:
    if level not in LEVELS:
        raise PlainlyError(f"the levels are {', '.join(LEVELS)}, not {level!r}")


def _stems(text: str) -> set[str]:
    return {word[:5].removesuffix("s") for word in words(text.lower())}


def _has(stems: set[str], word: str) -> bool:
    return word[:5].removesuffix("s") in stems


def _swapped(old: Sequence[Quantity], new: Sequence[Quantity]) -> bool:
    """Whether the same numbers now go with other things: "3 cats and 5 dogs" for "5 cats and 3 dogs"."""
    for role in ("counts", "end_of_range"):
        before, after = ({(getattr(q, role), q.value) for q in found if getattr(q, role)} for found in (old, new))
        if {word for word, _ in after - before} & {word for word, _ in before - after}:
            return True
    for unit in {quantity.unit for quantity in old} - {""}:
        order = [list(dict.fromkeys(q for q in found if q.unit == unit and q in new)) for found in (old, new)]
        if order[0] != order[1]:
            return True
    return False


def _terms_changed(old: Sequence[Quantity], new: Sequence[Quantity], candidate: str) -> bool:
    """Whether a number stays and what it hangs on does not: "to 5%" for "by 5%", or "5 mg" for "5 mg/kg"."""
    for quantity in old:
        same = [other for other in new if other == quantity]
        if quantity.preposition and same and all(q.preposition not in ("", quantity.preposition) for q in same):
            return True
        if quantity.per and same and not any(q.per for q in same) and not _has(_stems(candidate), quantity.per):
            return True
    return False


def _quantities(source: str, candidate: str, *, may_drop: bool) -> Iterator[str]:
    old, new = quantities(source), quantities(candidate)
    invented = [quantity.written for quantity in new if quantity not in old]
    yield from (f'changes or invents the quantity "{written}"' for written in invented)
    yield from (f'changes or invents the date "{word}"' for word in sorted(date_words(candidate) - date_words(source)))
    if not invented and _swapped(old, new):
        yield "swaps numbers"
    if _terms_changed(old, new, candidate):
        yield "changes what a quantity measures"
    yield from (f'changes the quantity "one {thing}"' for thing in made_plural(source, candidate))
    if not may_drop:
        yield from (f'drops the quantity "{quantity.written}"' for quantity in Counter(old) - Counter(new))
        yield from (f'drops the date "{word}"' for word in sorted(date_words(source) - date_words(candidate)))
        if loses_limit(source, candidate):
            yield "drops a limit"


def _occurs(name: Name, text: str) -> bool:
    return f" {' '.join(name)} ".lower() in f" {' '.join(pieces(text))} ".lower()


def _names(source: str, candidate: str, *, may_drop: bool) -> Iterator[str]:
    old = names(source)
    for name in names(candidate):
        # Middle names may go.
        if any(len(name) > 1 and (name[0], name[-1]) == (full[0], full[-1]) and set(name) <= set(full) for full in old):
            continue
        # "Africa" is not "South Africa", unless that has already been said in full.
        wholes = [full for full in old if set(name) < set(full)]
        cut = name not in old and wholes and not any(_occurs(full, candidate) for full in wholes)
        if cut or not _occurs(name, source):
            yield f'changes or invents the name "{" ".join(name)}"'


def _negations(source: str, candidate: str, *, may_drop: bool) -> Iterator[str]:
    old = logic.negations(source, words(candidate.lower()))
    new = logic.negations(candidate, words(source.lower()))
    now_affirmed = [word for word in Counter(old) - Counter(new) if _has(_stems(candidate), word)]
    now_denied = [word for word in Counter(new) - Counter(old) if _has(_stems(source), word)]
    # "Ineligible" is among `old` already if the candidate has "eligible".
    veiled = {
        word: following
        for word, following in logic.veiled_negations(source).items()
        if word not in candidate.lower() and not word.endswith(tuple(filter(None, old)))
    }
    spelled_out = len(veiled) if set(now_denied) <= set(veiled.values()) else 0
    if len(new) > len(old) + spelled_out or (now_affirmed and (now_denied or len(new) < len(old))):
        yield "flips a negation"
    # Where a whole clause may go, its words must go with it and not come back in other words.
    elif len(new) < len(old) and (not may_drop or _stems(candidate) - _stems(source) or not all(old)):
        yield "drops a negation"


def _conditions(source: str, candidate: str, *, may_drop: bool) -> Iterator[str]:
    old, new = logic.conditions(source), logic.conditions(candidate)
    if not may_drop:
        yield from (f'drops the condition "{kind}"' for kind in old - new)
    # "Before" is the plain word for many others, such as "previously".
    yield from (
        f'invents the condition "{kind}"' for kind in new if kind not in (*old, *logic.implied(source), "before")
    )


def _modals(source: str, candidate: str, *, may_drop: bool) -> Iterator[str]:
    old, new = logic.modals(source), logic.modals(candidate)
    if logic.confuses_ban_and_choice(source, candidate):
        yield 'confuses "need not" and "must not"'
    lost = list(old - new)
    gained = [kind for kind in new if kind not in old]
    if lost and gained:
        yield f'turns "{lost[0]}" into "{gained[0]}"'
    elif lost and not may_drop:
        yield f'drops "{lost[0]}"'
    # "Can" is often the plainest way to put what had no modal verb.
    elif invented := [kind for kind in gained if kind not in (*logic.implied(source), "may")]:
        yield f'invents "{invented[0]}"'


def _split_off(candidate: str, clause: str) -> bool:
    """Whether a later sentence of the candidate is mostly this clause, and the clause is not the end of a list."""
    own = content_stems(clause)
    later = [content_stems(sentence) for sentence in split_sentences(candidate)[1:]]
    return len(words(clause)) > 2 and any(own & stems and len(stems) <= len(own) + 3 for stems in later)


def _lists(source: str, candidate: str, *, may_drop: bool) -> Iterator[str]:
    old = lists.list_items(source, partial(_split_off, candidate))
    joined = lists.conjunctions(source)
    if any(joined.get(pair, word) != word for pair, word in lists.conjunctions(candidate).items()):
        yield 'swaps "and" and "or"'
    # With as many items as before, a missing one has been put in other words.
    if not may_drop and len(lists.list_items(candidate)) < len(old):
        stems = _stems(candidate)
        shared = Counter(word for item in old for word in set(item))
        for item in old:
            # In "red wine and white wine", only the colours tell the items apart.
            own = [word for word in item if shared[word] == 1]
            fewer = all(candidate.lower().count(word) < shared[word] for word in item)
            if not any(_has(stems, word) for word in own) if own else fewer:
                yield f'drops the list item "{" ".join(item)}"'


def lost_terms(source: str, candidate: str, keep: Sequence[str]) -> list[str]:
    patterns = {term: re.compile(term_pattern(term), re.IGNORECASE) for term in keep if term.strip()}
    return [f'loses the term "{term}"' for term, p in patterns.items() if p.search(source) and not p.search(candidate)]


def violations(source: str, candidate: str, level: str) -> list[str]:
    """Every reason to reject the candidate. "strong" allows dropping what the other levels do not."""
    source, candidate = plain_typography(source), plain_typography(candidate)
    if len(source) + len(candidate) > LONGEST:
        return [] if source == candidate else ["too long for the guards to check"]
    reasons = [f"changes or drops {text}" for text in sorted(literals(source) - literals(candidate))]
    reasons += [f"invents {text}" for text in sorted(literals(candidate) - literals(source))]
    source, candidate = without_literals(source), without_literals(candidate)
    for guard in (_quantities, _names, _negations, _conditions, _modals, _lists):
        reasons += guard(source, candidate, may_drop=level == "strong")
    return list(dict.fromkeys(reasons))


def exact_violations(source: str, candidate: str) -> list[str]:
    """What no paraphrase excuses: a figure, or a literal such as an address, in the place of another."""
    reasons = [f"invents {text}" for text in sorted(literals(candidate) - literals(source)) if text not in source]
    old, new = (quantities(without_literals(text)) for text in (source, candidate))
    lost = [q for q in old if q.value not in {other.value for other in new} and re.search(r"\d", q.written)]
    gained = [q for q in new if q.value not in {other.value for other in old} and re.search(r"\d", q.written)]
    return reasons + [f'"{was.written}" became "{now.written}"' for was, now in zip(lost, gained, strict=False)]
