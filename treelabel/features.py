"""The paper's three groups of features: a subtree's root, its inside, and its surroundings."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate, pairwise

from plainly_core.complexity.word import word_complexity
from plainly_core.english.lexicon import zipf
from plainly_core.language_models.bigram import BigramModel
from treelabel.swaps import Swap
from treelabel.tree import ROOT, Tree

_SIZES = (1, 2, 3, 4, 5, 7, 9, 12, 15, 19, 24, 30, 38, 50)


def _size(count: int) -> int:
    return bisect(_SIZES, count)


def features(tree: Tree, swaps: Sequence[Swap], bigrams: BigramModel, style: str) -> list[list[str]]:
    """The same number of features for each node, in the order of the traversal. Stored models depend on these."""
    tokens = tree.tokens
    count = len(tree.tokens)
    # The extra last items answer for the root's missing head and for the ends of the sentence.
    lower = [*tree.lower, ""]
    lemma = [*(token.lemma for token in tokens), ""]
    tag = [*(token.tag for token in tokens), ""]
    relation = [*(token.relation for token in tokens), ""]
    head = [*(token.head for token in tokens), ROOT]
    entity = [*(token.entity for token in tokens), ""]
    likelihood = bigrams.log_probabilities(pairwise(["", *lower])).clip(min=-12).astype(int).tolist()
    commas = list(accumulate(word == "," for word in tree.lower))
    swappable = {swap.node: int(swap.probability**0.5 * 10) for swap in swaps}
    height = [0] * (count + 1)
    depth = [0] * (count + 1)
    branch = [ROOT] * (count + 1)
    for node in reversed(tree.order):
        height[head[node]] = max(height[head[node]], height[node] + 1)
    main = max(tree.children[ROOT], key=lambda root: tree.subtrees[root].bit_count(), default=0)
    frame = "".join(relation[child] + "<>"[child > main] for child in tree.children[main] if tokens[child].is_word)
    clause = next((child for child in tree.children[main] if relation[child] == "ccomp"), None)
    reported = "" if clause is None else "<>"[clause > main]

    rows = []
    for node in tree.order:
        parent = head[node]
        children = tree.children[node]
        depth[node] = depth[parent] + 1
        branch[node] = top = node if depth[node] <= 2 else branch[parent]  # the ancestor just below the root
        first, last = tree.extent(node)
        top_first = tree.extent(top)[0]
        role = relation[node]
        side = "<>"[node > parent]
        grandparent = head[parent]
        siblings = [sibling for sibling in tree.children[parent] if tokens[sibling].is_word]
        rank = bisect(siblings, node)
        elder = siblings[rank - 2] if rank > 1 else ROOT
        rightmost = children[-1] if children else ROOT
        root = [
            f"w{lower[node]}",
            f"l{lemma[node]} {role}",
            f"t{tag[node]} {role}",
            f"e{entity[node]} {role} {entity[node] == entity[parent]}",
            f"m{likelihood[node]} {tokens[node].pos}",
            f"z{int(zipf(lower[node]) * 2)} {tokens[node].text[0].isupper()}",
            f"d{int(word_complexity(lower[node]) * 3)} {tokens[node].pos} {style}",
            f"o{likelihood[node + 1]} {role}",
            f"Z{int(zipf(lower[parent]) * 1.5)} {role} {tag[parent]}",
            f"s{swappable.get(node)} {style}",
        ]
        inside = [
            f"c{len(children)} {height[node]}",
            f"n{_size(tree.subtrees[node].bit_count())} {role}",
            f"f{lower[first]} {role}",
            f"r{lemma[rightmost]}",
            f"E{lemma[node] if role == 'prep' else role} {entity[rightmost]} {tag[rightmost]}",
            f"k{' '.join(relation[child] for child in children[:4])}",
        ]
        surroundings = [
            f"R{role} {style}",
            f"P{role} {tag[parent]} {side}",
            f"L{role} {lemma[parent]}",
            f"W{lemma[node]} {lemma[parent]}",
            f"G{role} {relation[parent]} {relation[grandparent]}",
            f"H{lemma[grandparent]} {relation[parent]}",
            f"I{entity[parent]} {relation[parent]} {relation[head[grandparent]]}",
            f"D{_size(abs(node - parent))} {side} {role}",
            f"h{min(depth[node], 10)} {style}",
            f"p{_size(node)} {style}",
            f"q{10 * node // count} {_size(count)}",
            f"Q{_size(count - 1 - last)} {role}",
            f"b{lower[first - 1]} {role}",
            f"a{lower[last + 1]} {role}",
            f"x{lower[node - 1]}",
            f"y{lower[node + 1]}",
            f"X{tag[node - 1]} {tag[node]} {tag[node + 1]}",
            f"S{role} {relation[elder]} {min(rank, 4)} {rank == len(siblings)}",
            f"T{relation[top]} {top > main} {reported} {min(depth[node], 4)}",
            f"U{relation[top]} {lemma[main]}",
            f"V{lower[top_first]} {lower[top_first - 1] == ','} {top > main}",
            f"Y{_size(node - top_first)} {relation[top]}",
            f"M{_size(abs(node - main))} {node > main} {reported}",
            f"C{max(-3, min(3, commas[node] - commas[main]))} {min(commas[node], 3)}",
            f"F{frame} {relation[top]}",
        ]
        rows.append(root + inside + surroundings)
    return rows
