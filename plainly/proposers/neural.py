"""Edits from BART with an adapter."""

import math
import re
from collections.abc import Iterator, Sequence

import torch

from plainly.editing.levels import Level
from plainly.editing.proposal import Proposal, cut_into_edits, splits
from plainly.neural.adapter import Adapter
from plainly.neural.bart import Bart, TokenTree
from plainly.neural.controls import MAX_TOKENS, Controls, features
from plainly.neural.search import Branch, continue_greedily, departures, rewrites
from plainly_core.english.changes import Changes, find_changes
from plainly_core.english.tokens import words
from plainly_core.errors import StrPath
from plainly_core.running.hub import loading

BEAM = 16
PENALTY = 0.5
_LONGEST_LINK = 30  # tokens between two changes that need each other
_OPENS_A_CLAUSE = re.compile(
    r", (?:which|who|whose|where)\b|^(?:While|Whilst|Although|Though|Whereas|Because|Since|As)\b"
)


def _half_done(sentence: str, changes: Changes) -> bool:
    """Whether they take away what makes a clause subordinate, and have yet to end it with a full stop."""
    if not changes or any(splits(sentence, change) for change in changes):
        return False
    opener = _OPENS_A_CLAUSE.match(sentence, changes[0].start)
    return opener is not None and opener[0] not in changes[0].after and "," in sentence[changes[0].end :]


def _without_independent(found: dict[Changes, float]) -> dict[Changes, float]:
    """A branch may run into a second edit before it is back at the source. If that is found alone too, it goes."""
    alone = {changes[0].start for changes in found}
    result: dict[Changes, float] = {}
    for changes, confidence in found.items():
        own = (changes[0], *(change for change in changes[1:] if change.start not in alone))
        result[own] = result.get(own, 0.0) + confidence
    return result


class NeuralProposer:
    """It proposes the edits that are as likely as the level asks, and those of a whole rewrite for each request."""

    def __init__(self, model: StrPath, *, backbone: str | None = None, device: str = "cpu") -> None:
        adapter = Adapter.load(model).requires_grad_(False)
        name = backbone or adapter.backbone
        with loading(name):
            self._bart = Bart(adapter, name, device=device)

    def fits(self, sentence: str) -> bool:
        """Whether the sentence is no longer than those that the adapter was trained on."""
        return len(self._bart.encode(sentence)) + 2 <= MAX_TOKENS

    @torch.inference_mode()
    def __call__(self, sentence: str, level: Level) -> list[Proposal]:
        # A word needs other tokens when it moves to or from the start of a sentence.
        encode = self._bart.encode
        found = words(sentence)
        first = [token for word in found[:1] for token in encode(f" {word} {word.lower()}")]
        capitalised = [word[0].upper() + word[1:] for word in found]
        opening = encode(" " + " ".join(capitalised) + "\n" + "\n".join(capitalised))
        tree = TokenTree(self._bart, encode(sentence), anywhere=first, opening=opening)
        return [*self._edits(sentence, tree, level.least), *self._from_rewrites(sentence, tree, level.requests)]

    def _edits(self, sentence: str, tree: TokenTree, least: float) -> Iterator[Proposal]:
        def changes_of(branch: Branch) -> Changes:
            return find_changes(sentence, self._bart.decode(branch.whole(tree)))

        def linked(branch: Branch) -> bool:
            rejoined = branch.has_rejoined(tree.source)
            return len(branch.tokens) > _LONGEST_LINK or (rejoined and not _half_done(sentence, changes_of(branch)))

        opening = tree.begin(features([None])[0])
        # A split gains most, and takes several new words, which makes each one unlikely.
        (stop,) = self._bart.encode(".")
        branches = departures(tree, opening, beam=BEAM, floor=math.log(least), penalty=PENALTY, favoured=stop)
        short: dict[Changes, float] = {}
        for branch in branches:
            if (changes := changes_of(branch)) and not _half_done(sentence, changes):
                short[changes] = short.get(changes, 0.0) + math.exp(branch.score)
        for changes, confidence in _without_independent(short).items():
            yield Proposal(changes, "neural", min(confidence, 1.0))
        for branch in continue_greedily(tree, [b for b in branches if _half_done(sentence, changes_of(b))], linked):
            if (changes := changes_of(branch)) and not _half_done(sentence, changes):
                yield Proposal(changes, "neural", math.exp(branch.score))

    def _from_rewrites(self, sentence: str, tree: TokenTree, requests: Sequence[Controls]) -> Iterator[Proposal]:
        if not requests:
            return
        for branch in rewrites(tree, [tree.begin(row) for row in features(requests)]):
            text = " ".join(self._bart.decode(branch.whole(tree)).split())
            for changes in cut_into_edits(sentence, text):
                yield Proposal(changes, "neural")
