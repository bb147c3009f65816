"""A sentence's dependency tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

ROOT = -1


class Token(NamedTuple):
    text: str
    space: str  # the white space after it
    lemma: str
    pos: str
    tag: str
    relation: str
    head: int  # ROOT for a root
    entity: str = ""

    @property
    def is_word(self) -> bool:
        return any(map(str.isalnum, self.text))


def children_of(heads: Sequence[int]) -> list[list[int]]:
    """Each node's children, left to right. The extra last list, at index ROOT, holds the roots."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for node, head in enumerate(heads):
        children[head].append(node)
    return children


def top_down(children: Sequence[Sequence[int]], start: int = ROOT) -> list[int]:
    """The nodes below `start`, depth first. It is a loop because a tree can be deeper than Python's stack."""
    order = []
    stack = list(reversed(children[start]))
    while stack:
        order.append(stack.pop())
        stack += reversed(children[order[-1]])
    return order


@dataclass(frozen=True)
class Tree:
    """It may have several roots, or no token at all, and need not be projective."""

    tokens: tuple[Token, ...]

    @cached_property
    def children(self) -> list[list[int]]:
        return children_of([token.head for token in self.tokens])

    @cached_property
    def order(self) -> list[int]:
        """The top-down traversal that the CRF runs over."""
        return top_down(self.children)

    @cached_property
    def subtrees(self) -> list[int]:
        """Each node's subtree as a set of bits, one for each token."""
        bits = [1 << node for node in range(len(self.tokens))]
        for node in reversed(self.order):
            if self.tokens[node].head != ROOT:
                bits[self.tokens[node].head] |= bits[node]
        return bits

    @cached_property
    def lower(self) -> list[str]:
        return [token.text.lower().replace("’", "'") for token in self.tokens]

    @cached_property
    def starts(self) -> list[int]:
        """Where each token begins in the text, and where one more would."""
        return list(accumulate((len(token.text) + len(token.space) for token in self.tokens), initial=0))

    @cached_property
    def text(self) -> str:
        return "".join(token.text + token.space for token in self.tokens).rstrip()

    def extent(self, node: int) -> tuple[int, int]:
        """The first and the last token of a subtree."""
        bits = self.subtrees[node]
        return (bits & -bits).bit_length() - 1, bits.bit_length() - 1

    def lowest_cover(self, start: int, end: int) -> int:
        """The lowest node whose subtree holds the whole span, or ROOT if the span lies under several roots."""
        span = (1 << end) - (1 << start)
        node = start
        while node != ROOT and self.subtrees[node] & span != span:
            node = self.tokens[node].head
        return node
