"""The best grammatical compression of each length, by dynamic programming over the tree."""

from collections.abc import Sequence

from treelabel.grammar import Constraints
from treelabel.tree import ROOT, Tree, children_of, top_down

Options = dict[int, tuple[float, int]]  # words kept -> (total gain, the kept tokens as bits)


def _combine(left: Options, right: Options) -> Options:
    best: Options = {}
    for size, (gain, bits) in left.items():
        for other_size, (other_gain, other_bits) in right.items():
            old = best.get(size + other_size)
            if old is None or gain + other_gain > old[0]:
                best[size + other_size] = (gain + other_gain, bits | other_bits)
    return best


def _better(left: Options, right: Options) -> Options:
    return left | {size: option for size, option in right.items() if size not in left or option[0] > left[size][0]}


def _words(tree: Tree) -> list[int]:
    """1 for each token that begins a written word, so that "don't" and "well-known" count once."""
    counts = []
    inside = False
    for token in tree.tokens:
        counts.append(int(token.is_word and not inside))
        inside = (inside or token.is_word) and not token.space
    return counts


def prune(tree: Tree, rules: Constraints, gains: Sequence[float], *, promote: bool = True) -> Options:
    """Maximise the summed gain of the kept words, for each possible number of them.

    A word stays only if its head does. With `promote`, a reported clause may take the place of the whole sentence.
    """
    children = children_of(rules.heads)
    sizes = _words(tree)
    forced_words = sum(1 << node for node, mark in enumerate(rules.is_mark) if rules.forced >> node & 1 and not mark)
    nothing: Options = {0: (0.0, 0)}
    best: dict[int, Options] = {}  # given that the node stays
    below = [1 << node for node in range(len(sizes))]

    def grow(node: int, dependents: Sequence[int]) -> Options:
        options = nothing if rules.is_mark[node] else {sizes[node]: (gains[node], 1 << node)}
        for child in dependents:
            must = rules.required[child] or below[child] & forced_words
            options = _combine(options, best[child] if must else _better(nothing, best[child]))
        return options

    for node in reversed(top_down(children)):
        best[node] = grow(node, children[node])
        below[node] |= sum(below[child] for child in children[node])

    result = nothing
    for root in children[ROOT]:
        options = best[root]
        forced = below[root] & forced_words
        for clause in rules.clauses if promote else ():
            if rules.heads[clause.node] == root:
                alone = grow(clause.node, [child for child in children[clause.node] if child not in clause.without])
                for speaker in clause.speaker:
                    alone = _combine(alone, best[speaker])
                options = _better(options, {size: item for size, item in alone.items() if not forced & ~item[1]})
        result = _combine(result, options if forced else _better(nothing, options))
    return {size: option for size, option in result.items() if size} or nothing
