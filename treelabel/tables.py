"""Paraphrase tables: reading PPDB's and our own, and learning one from sentence pairs."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain, islice

from plainly_core.complexity.word import word_complexity
from plainly_core.corpora.pairs import Pair
from plainly_core.english.facts.logic import conditions, modals, negations
from plainly_core.english.facts.quantities import quantities
from plainly_core.english.lexicon import is_content_word
from plainly_core.english.tokens import tokens
from plainly_core.errors import InputError, StrPath
from plainly_core.files.tables import numeric_rows, split_rows
from plainly_core.files.textio import iter_lines, parse_number
from plainly_core.files.writing import write_lines
from plainly_core.storage import Format

LONGEST = 4  # words in a phrase
_FORMAT = Format("plainly-paraphrases", 1)
_MARGIN = 0.15  # of complexity
_SAME_MEANING = ("Equivalence", "ForwardEntailment")
_TELLING_STOP_WORDS = ("many", "most", "some", "about", "very", "also", "before", "after", "near", "because")

Rule = tuple[str, str, float]  # phrase, paraphrase, P(paraphrase | phrase)
Table = dict[str, list[tuple[str, float]]]  # each phrase's paraphrases, the best first


def _hardest(phrase: str) -> float:
    return max(map(word_complexity, filter(is_content_word, phrase.split())), default=0.0)


def is_easier(phrase: str, paraphrase: str) -> bool:
    """Its hardest word is clearly easier; or is no harder, and it has fewer words."""
    gain = _hardest(phrase) - _hardest(paraphrase)
    return gain >= _MARGIN or (gain >= 0 and paraphrase.count(" ") < phrase.count(" "))


def _usable(phrase: str, paraphrase: str) -> bool:
    if not all(0 < len(side.split()) <= LONGEST and side.replace(" ", "").isalpha() for side in (phrase, paraphrase)):
        return False
    if not any(map(is_content_word, phrase.split())) or not is_easier(phrase, paraphrase):
        return False
    # Tables hold antonyms and "five" for "six", since those occur in the same contexts.
    facts = [
        (len(negations(one, other.split())), quantities(one), conditions(one), modals(one))
        for one, other in ((phrase, paraphrase), (paraphrase, phrase))
    ]
    return facts[0] == facts[1]


def _ppdb_rule(line: str, path: StrPath, number: int) -> Rule | None:
    fields = [field.strip() for field in line.split("|||")]
    if len(fields) < 4 or "=" not in fields[3]:
        raise InputError(path, "expected LHS ||| phrase ||| paraphrase ||| features", number)
    features = dict(item.partition("=")[::2] for item in fields[3].split())
    cost = features.get("-logp(e2|e1)") or features.get("p(e|f)", "NA")  # its names in PPDB 2.0 and 1.0
    if cost == "NA" or (any(fields[5:6]) and fields[5] not in _SAME_MEANING):
        return None
    return fields[1], fields[2], math.exp(-max(0.0, parse_number(cost, path, number)))


def _table_rule(cells: Sequence[str], path: StrPath, number: int) -> Rule:
    if len(cells) not in (3, 4):
        raise InputError(path, "expected PPDB, SimplePPDB++, or phrase<TAB>paraphrase<TAB>probability", number)
    first = cells[0]
    second = cells[1]
    scores = [parse_number(cell, path, number, small=True) for cell in cells[2:]]
    if len(scores) == 1:
        return first, second, scores[0]
    # SimplePPDB++ has no probabilities, only PPDB's quality score of about 1 to 5.
    harder, easier = (first, second) if scores[0] > 0 else (second, first)
    return harder, easier, math.exp(min(scores[1], 5.0) - 5.0)


def iter_rules(path: StrPath) -> Iterator[Rule]:
    """Stream PPDB 1.0 or 2.0, SimplePPDB++ or a table of ours. Rules with syntactic slots are passed on as they are."""
    lines = _FORMAT.without_comments(iter_lines(path), path)
    top = list(islice(lines, 20))
    if any("|||" in line for line in top):
        found = (_ppdb_rule(line, path, n) for n, line in enumerate(chain(top, lines), 1) if line.strip())
        yield from filter(None, found)
    else:
        rows = numeric_rows(split_rows(chain(top, lines), path, corpus=True), path, texts=2)
        yield from (_table_rule(cells, path, number) for number, cells in rows)


def check_has_rules(path: StrPath) -> None:
    """It reads only as far as the first."""
    if not any(chance == 0 or _usable(old.lower(), new.lower()) for old, new, chance in iter_rules(path)):
        raise InputError(
            path, "holds no rule that simplifies. Is it PPDB, SimplePPDB++, or a table with probabilities?"
        )


def build_table(rules: Iterable[Rule]) -> Table:
    """Keep the rules that simplify, ordered as in the paper: by the paraphrase's frequency times its probability.

    A probability of 0 strikes a rule out, wherever else it occurs.
    """
    from wordfreq import word_frequency

    found: defaultdict[str, dict[str, float]] = defaultdict(dict)
    struck = set()
    for phrase, paraphrase, probability in rules:
        phrase = phrase.lower()
        paraphrase = paraphrase.lower()
        if probability == 0:
            struck.add((phrase, paraphrase))
            found[phrase].pop(paraphrase, None)
        elif (phrase, paraphrase) not in struck and _usable(phrase, paraphrase):
            found[phrase][paraphrase] = max(probability, found[phrase].get(paraphrase, 0.0))
    return {
        phrase: sorted(options.items(), key=lambda option: -word_frequency(option[0], "en") * option[1])
        for phrase, options in sorted(found.items())
        if options
    }


def write_table(path: StrPath, table: Table) -> None:
    rows = [f"{phrase}\t{new}\t{chance:.4g}" for phrase, options in table.items() for new, chance in options]
    write_lines(path, [_FORMAT.comment(), *rows])


def read_table(path: StrPath) -> Table:
    """A table from `write_table`, which is already filtered and in order."""
    table: Table = {}
    for phrase, paraphrase, probability in iter_rules(path):
        table.setdefault(phrase, []).append((paraphrase, probability))
    return table


def _replacements(source: list[str], target: list[str]) -> Iterator[tuple[str, str]]:
    """Short stretches in lower case that were replaced between two that were kept."""
    for kind, start, end, new_start, new_end in SequenceMatcher(None, source, target, autojunk=False).get_opcodes():
        old, new = source[start:end], target[new_start:new_end]
        if kind == "replace" and max(len(old), len(new)) <= LONGEST and " ".join(old + new).islower():
            yield " ".join(old), " ".join(new)


def _is_paraphrase(phrase: str, paraphrase: str) -> bool:
    """As opposed to a deletion, an addition or another tense."""
    old, new = phrase.split(), paraphrase.split()
    content = list(filter(is_content_word, new))
    stem = max(4, min(len(phrase), len(paraphrase)) - 3)
    one_stem = phrase[:stem] == paraphrase[:stem]
    grows = len(new) > len(old) + 1
    loses = len(content) < sum(map(is_content_word, old)) - 1 or (not content and new[-1] not in _TELLING_STOP_WORDS)
    return not (one_stem or grows or loses or set(old) <= set(new) or set(new) <= set(old))


def learn_rules(pairs: Iterable[Pair], *, min_count: int = 3) -> Iterator[Rule]:
    """Rules that several different sentences show, and show mostly in one direction."""
    sentences = [(tokens(pair.source), tokens(pair.target or "")) for pair in pairs]
    # One sentence is often aligned twice, and would otherwise vouch for itself.
    seen = {(" ".join(source), rule) for source, target in sentences for rule in _replacements(source, target)}
    counts = Counter(rule for _, rule in seen)
    replaced: Counter[str] = Counter()
    for (phrase, _), count in counts.items():
        replaced[phrase] += count
    uses = Counter(
        phrase
        for source, _ in sentences
        for size in range(1, LONGEST + 1)
        for start in range(len(source) - size + 1)
        if (phrase := " ".join(source[start : start + size])) in replaced
    )
    for (phrase, paraphrase), count in sorted(counts.items()):
        telling = count >= max(min_count, 2 * counts[paraphrase, phrase], 0.15 * replaced[phrase], 0.05 * uses[phrase])
        if telling and _is_paraphrase(phrase, paraphrase):
            yield phrase, paraphrase, count / (uses[phrase] + 5)  # the 5 discounts what was seldom seen
