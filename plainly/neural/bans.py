"""The tokens to ban so that a rewrite does without the source's hardest words."""

from bisect import bisect_left
from typing import Any

from plainly_core.complexity.word import hard_words


class Bans:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._spellings = sorted((piece.removeprefix("Ġ").lower(), n) for piece, n in tokenizer.get_vocab().items())

    def _relatives(self, word: str) -> set[int]:
        """With "permit" alone banned, the model would write "a valid permits"."""
        stem = word[: min(max(4, len(word) - 3), 7)]
        first, last = (bisect_left(self._spellings, (bound, 0)) for bound in (stem, stem + "\U0010ffff"))
        return {token for _, token in self._spellings[first:last]}

    def __call__(self, sentence: str, count: int) -> list[int]:
        """For the `count` hardest words. A token that another word of the source needs is never banned."""
        if not count:
            return []
        source, banned = self._tokenizer(sentence).input_ids, []
        for word in hard_words(sentence)[:count]:
            first = self._tokenizer(" " + word, add_special_tokens=False).input_ids[0]
            if source.count(first) == 1:
                banned += [first, *self._relatives(word).difference(source)]
        return banned
