"""What a compression may not remove. Relations are spaCy's, with their Universal Dependencies equivalents."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from plainly_core.english.facts.literals import LITERAL
from plainly_core.language_models.bigram import BigramModel
from treelabel.tree import ROOT, Tree


def _set(names: str) -> frozenset[str]:
    return frozenset(names.split())


_ARGUMENTS = _set("""
    nsubj nsubjpass csubj csubjpass expl aux auxpass dobj dative attr acomp oprd xcomp ccomp pobj pcomp prt det predet
    mark case poss quantmod nummod cc preconj obj iobj cop fixed flat compound:prt nmod:poss
""")
_SUBJECTS = _set("nsubj nsubjpass csubj csubjpass expl")
_NEGATIONS = _set("not n't no never none nobody nothing nowhere neither nor without hardly scarcely")
# Without these a phrase says something else: "a former judge", "one of them", "the only way".
_TELLING = _set("""
    former alleged allegedly fake first last only few little almost nearly more less most least than ago as too so such
    other many well rather several various certain fewer often sometimes usually mostly mainly rarely partly probably
""")
_NEEDS_MORE = _set("one some any all each both either many much most several part kind type sort number lot those")
_PLACE_VERBS = _set("be put place locate situate base live lie go come get become")
_REPORTING = _set("""
    say announce report confirm tell reveal show find state add note explain conclude learn indicate admit acknowledge
    declare disclose write inform observe
""")
_DIRECTIONS = _set("of to into onto from as than between")
_DEGREES = _set("JJR JJS RBR RBS")
_LOOSE = _set("also very then still now even quite just currently today however thus so too later first finally")
_SETTING_OFF = _set(", ( [ – — -- ;")
_EXPECTED = -1.2  # the log-probability from which a word all but demands the preposition after it
_AFTER_SENTENCE = frozenset('.!?"”')
_QUOTED = re.compile(r'["“][^"“”]{1,50}["”]')
_MARKS = frozenset([*",;:.!?…()[]{}\"“”'‘’–—", "--", "...", "``", "''"])


@dataclass(frozen=True)
class Clause:
    """A reported clause that can stand alone. "Acme said that it will close" becomes "Acme will close"."""

    node: int
    without: list[int]  # its own dependents that then go
    speaker: list[int]  # the subject that takes its pronoun's place, if any


@dataclass(frozen=True)
class Constraints:
    heads: list[int]  # the tree's, but with each "and" under the conjunct that needs it
    is_mark: list[bool]  # punctuation, which is settled after the words
    required: list[bool]  # it stays if its head does
    forced: int  # bits: words that always stay
    clauses: list[Clause]


def _is_mark(tree: Tree, node: int) -> bool:
    token = tree.tokens[node]
    spaced_dash = token.text == "-" and bool(token.space or tree.tokens[node - 1].space)
    return (token.text in _MARKS and token.tag != "POS" and token.relation != "case") or spaced_dash


def _selected(tree: Tree, node: int, expected: Sequence[bool]) -> bool:
    """Whether a phrase that the parser calls a modifier is really one of its head's arguments."""
    head = tree.tokens[node].head
    governor = tree.tokens[head]
    relations = {tree.tokens[child].relation for child in tree.children[head]}
    if tree.tokens[node].relation == "relcl":  # "those who left", "the first thing that he did"
        return tree.lower[head] in _NEEDS_MORE
    if governor.pos == "ADP" or governor.relation == "prep":  # "according to", "out of"
        return True
    later = (child for child in tree.children[head] if child > head)
    first = node == next((child for child in later if child == node or tree.tokens[child].pos != "ADV"), None)
    bare = governor.lemma in _PLACE_VERBS and not relations & {"attr", "acomp", "dobj", "ccomp", "xcomp"}
    of = tree.lower[node] == "of" and (governor.entity != "PERSON" or governor.pos != "PROPN")
    return first and (bare or (node == head + 1 and (of or expected[node])))


def _has_subject(tree: Tree, verb: int) -> bool:
    return any(tree.tokens[child].relation in _SUBJECTS for child in tree.children[verb])


def _completes_noun(tree: Tree, node: int, expected: Sequence[bool]) -> bool:
    """A noun needs the word before it in "on Monday morning", "the 8th place" and "the prime minister"."""
    head = tree.tokens[node].head
    if node != head - 1:
        return False
    determined = any(tree.tokens[child].relation in ("det", "poss", "nummod") for child in tree.children[head])
    bare = tree.tokens[head].tag == "NN" and tree.tokens[head].relation == "pobj" and not determined
    return bare or expected[head] or tree.tokens[node].entity == "ORDINAL"


def _coordinated(tree: Tree, node: int) -> bool:
    """Whether a conjunct must stay: "A, B" is no list, "between A" no range, and "A are" does not agree."""
    head = tree.tokens[node].head
    first = tree.tokens[head]
    inner = {tree.tokens[child].relation for child in tree.children[head]}
    in_list = first.relation == "conj" and first.pos != "VERB"
    return in_list or first.relation in _SUBJECTS or "preconj" in inner or tree.lower[first.head] == "between"


def _required(tree: Tree, node: int, expected: Sequence[bool]) -> bool:
    token = tree.tokens[node]
    word = tree.lower[node]
    head = tree.tokens[token.head]
    if token.relation == "ccomp" and node < token.head and head.lemma not in _REPORTING:
        return False  # a clause before a semicolon or a comma splice
    # A finite verb with no subject means that the parser has taken the subject for something else.
    if (
        node < token.head
        and head.head == ROOT
        and head.tag in ("VBZ", "VBD", "VBP")
        and not _has_subject(tree, token.head)
    ):
        return True
    if token.relation == "mark" and word == "that" and head.relation == "ccomp":
        verb = tree.tokens[head.head]
        return not (verb.pos == "VERB" and (node == head.head + 1 or verb.lemma == "tell"))
    if token.relation in ("compound", "amod") and _completes_noun(tree, node, expected):
        return True
    if token.relation in _ARGUMENTS or token.relation.partition(":")[0] in _ARGUMENTS:
        return True
    if word in _TELLING or token.tag in ("WRB", "WDT", "WP", "JJS", "RBS", "JJR", "RBR", "$", "SYM"):
        return True
    if token.relation in ("prep", "agent", "relcl", "obl", "advmod", "acl"):
        return node > token.head and _selected(tree, node, expected)
    if token.relation == "conj":
        return _coordinated(tree, node)
    # The words of one name, number or date
    return bool(token.entity) and token.entity == head.entity and token.relation != "appos"


def _defining(tree: Tree, node: int) -> bool:
    """What a headline may lose and a simplification may not: words that pin down their head, or complete a verb."""
    token = tree.tokens[node]
    (first, last) = tree.extent(node)
    head = tree.tokens[token.head]
    word = tree.lower[node]
    beside = [tree.tokens[child] for child in tree.children[token.head] if child != node]
    set_off = tree.lower[first] in _SETTING_OFF or tree.lower[first - 1] in _SETTING_OFF
    if token.relation in ("compound", "nmod", "dep") or (token.relation == "conj" and token.pos not in ("VERB", "AUX")):
        return not (set_off and token.relation == "dep")
    if token.relation in ("relcl", "acl", "appos") or (
        token.relation == "advcl" and node > token.head and tree.lower[first] == "to"
    ):
        bare_title = head.tag == "NN" and not any(other.relation in ("det", "poss") for other in beside)
        return not set_off or (token.relation == "appos" and bare_title)
    if any(tree.tokens[child].tag in ("WDT", "WP") for child in tree.children[node]) and token.relation == "prep":
        return True  # "by which"
    # "While there, ...", "either ... or ...", "et al."
    if tree.lower[first - 1] in ("while", "when", "although", "though", "if", "either") or word in ("et", "al", "al."):
        return True
    if token.relation in ("amod", "advmod") and any(tree.tokens[n].tag in _DEGREES for n in range(first, last + 1)):
        return True
    if token.relation == "amod":
        return _tells_apart(tree, node)
    if token.relation == "advmod" and head.pos in ("VERB", "AUX") and not set_off:
        # "Went abroad", "ran quickly": at the end of a clause, an adverb is often what completes it.
        return node > token.head and word not in _LOOSE
    if token.relation in ("prep", "agent") and node > token.head and not set_off:
        # The first phrase after a verb with no object is what the verb is there for: "occurred on the shore".
        earlier = [child for child in tree.children[token.head] if token.head < child < node]
        only = head.pos in ("VERB", "AUX", "ADJ", "ADV") and not any(tree.tokens[c].is_word for c in earlier)
        # "The largest city in the region"
        bounds = any(other.tag in _DEGREES or other.entity == "ORDINAL" for other in beside) or head.pos in (
            "DET",
            "PRON",
            "NUM",
        )
        return only or bounds or word in _DIRECTIONS or (head.pos != "VERB" and _has_conjunct(tree, token.head))
    return False


def _tells_apart(tree: Tree, node: int) -> bool:
    """An adjective that tells like nouns apart, is in a list, names a people, or is all that is said of a noun."""
    token = tree.tokens[node]
    head = tree.tokens[token.head]
    beside = [other for other in tree.children[token.head] if other != node]
    repeated = sum(other.lemma == head.lemma for other in tree.tokens) > 1
    listed = _has_conjunct(tree, node) or tree.lower[node - 1] in ("and", "or")
    relations = {tree.tokens[other].relation for other in beside}
    lone = not relations & {"prep", "relcl", "acl", "compound"} and (
        head.relation == "attr" or not relations & {"det", "poss"}
    )
    return repeated or listed or lone or tree.lower[node] in ("same", "own") or (node > 0 and token.text[0].isupper())


def _has_conjunct(tree: Tree, node: int) -> bool:
    return any(tree.tokens[child].relation == "conj" for child in tree.children[node])


def _next_phrase(tree: Tree, node: int, is_mark: Sequence[bool]) -> int | None:
    """The head of the largest phrase that begins at the next word."""
    found = next((later for later in range(node + 1, len(is_mark)) if not is_mark[later]), None)
    while found is not None and tree.tokens[found].head > node:
        found = tree.tokens[found].head
    return None if found is None or tree.subtrees[found] >> node & 1 or tree.subtrees[node] >> found & 1 else found


def _follows_title(tree: Tree, node: int) -> bool:
    """In "Everton midfielder Gareth Barry" the parser makes the title the head, but it is the name that must stay."""
    token = tree.tokens[node]
    if token.relation != "appos" or token.pos != "PROPN" or tree.extent(node)[0] != token.head + 1:
        return False
    title = tree.tokens[token.head]
    return title.head != ROOT and title.tag == "NN" and tree.tokens[token.head + 1].is_word


def _bracketed(tree: Tree) -> Iterator[range]:
    opening = None
    for node, word in enumerate(tree.lower):
        if word == ")" and opening is not None:
            yield range(opening + 1, node)
        opening = node if word == "(" else None if word == ")" else opening


def _glued(tree: Tree, is_mark: Sequence[bool]) -> list[list[int]]:
    """Runs of tokens that are written as one: "well-known", "$5", an address, `a piece of code` or "A Short Title"."""
    literals = [match.span() for pattern in (LITERAL, _QUOTED) for match in pattern.finditer(tree.text)]
    runs: list[list[int]] = []
    for node, offset in enumerate(tree.starts[:-1]):
        touches = node > 0 and not (tree.tokens[node - 1].space or is_mark[node] or is_mark[node - 1])
        if not (touches or any(start < offset < end for start, end in literals)):
            runs.append([])
        runs[-1].append(node)
    return [run for run in runs if len(run) > 1]


def constraints(tree: Tree, bigrams: BigramModel, *, strict: bool = False, keep: Sequence[int] = ()) -> Constraints:
    """`strict` is for simplifying, as opposed to compressing. `keep` are further tokens that must stay."""
    tokens = tree.tokens
    nodes = range(len(tree.tokens))
    expected = (bigrams.log_probabilities(zip(["", *tree.lower], tree.lower, strict=False)) > _EXPECTED).tolist()
    is_mark = [_is_mark(tree, node) for node in nodes]
    heads = [token.head for token in tokens]
    required = [
        heads[node] != ROOT and (_required(tree, node, expected) or (strict and _defining(tree, node)))
        for node in nodes
    ]
    for node in nodes:
        if tokens[node].relation == "cc":
            later = (other for other in tree.children[heads[node]] if other > node and tokens[other].relation == "conj")
            # Where the parser has found no conjunct, whatever comes next is one.
            siblings = (other for other in tree.children[heads[node]] if other > node and not is_mark[other])
            conjunct = next(later, next(siblings, None) if node > heads[node] else None)
            if conjunct is None and node > heads[node] != ROOT:
                conjunct = _next_phrase(tree, node, is_mark)
            if conjunct is not None:
                heads[node] = conjunct
            elif node == 0:  # "But ..."
                required[node] = False
    for name in nodes:
        if not strict and _follows_title(tree, name):
            title = heads[name]
            for child in tree.children[title]:
                heads[child] = name if child > name and heads[child] == title else heads[child]
            heads[name], required[name], heads[title], required[title] = heads[title], required[title], name, False
    for inside in _bracketed(tree) if strict else ():
        # An aside stays or goes whole, even where the parser has scattered it.
        words = sorted((node for node in inside if not is_mark[node]), key=tree.order.index)
        tops = [node for node in words if heads[node] not in inside]
        for node in words:
            required[node] = not tops or node != tops[0] or tokens[node].relation in _ARGUMENTS
        for node in tops[1:] if tops and ROOT not in (heads[node] for node in tops) else ():
            heads[node] = tops[0]
    for run in _glued(tree, is_mark):
        # Everything in the run hangs from its highest token, and stays or goes with it.
        top = min(run, key=lambda node: (is_mark[node], tree.order.index(node)))
        for node in run:
            is_mark[node] = is_mark[node] and (tokens[node].text in '"“”' or node == run[-1] - 1)
            if node != top:
                heads[node], required[node] = top, True
    # A root in mid-sentence is the parser's mistake, and neither half can stand alone.
    roots = tree.children[ROOT]
    if any(tree.lower[tree.extent(root)[0] - 1] not in _AFTER_SENTENCE for root in roots[1:]):
        keep = [*keep, *roots]
    if strict:
        # Emoji, and emphasis marks that would otherwise lose their partners
        keep = [*keep, *(n for n in nodes if any(c in "*_" or unicodedata.category(c) == "So" for c in tokens[n].text))]
    negations = [node for node in nodes if tree.lower[node] in _NEGATIONS]
    clauses = [
        _clause(tree, child)
        for root in tree.children[ROOT]
        for child in tree.children[root]
        if tokens[root].lemma in _REPORTING and tokens[child].relation == "ccomp" and _stands_alone(tree, child)
    ]
    return Constraints(heads, is_mark, required, sum({1 << node for node in (*negations, *keep)}), clauses)


def _clause(tree: Tree, node: int) -> Clause:
    verb = tree.tokens[node]
    tokens = tree.tokens
    without = [child for child in tree.children[node] if tokens[child].relation == "mark"]
    subject = next(child for child in tree.children[node] if tokens[child].relation in _SUBJECTS)
    speaker = next((child for child in tree.children[verb.head] if tokens[child].relation == "nsubj"), node)
    pronouns = {"ORG": ("it",), "PERSON": ("he", "she")}.get(tokens[speaker].entity, ())
    # In "Acme said it was too late", "it" is not Acme.
    if speaker < verb.head < subject and tree.lower[subject] in pronouns and verb.pos == "VERB":
        fronted = [child for child in tree.children[node] if child <= subject]
        return Clause(node, fronted, [speaker]) if tokens[subject].relation == "nsubj" else Clause(node, without, [])
    return Clause(node, without, [])


def _stands_alone(tree: Tree, clause: int) -> bool:
    inside = [tree.tokens[child] for child in tree.children[clause]]
    finite = any(token.tag in ("VBD", "VBP", "VBZ", "MD") for token in (tree.tokens[clause], *inside))
    embedded = any(t.tag in ("WRB", "WP") or (t.relation == "mark" and t.lemma != "that") for t in inside)
    return finite and not embedded and _has_subject(tree, clause)
