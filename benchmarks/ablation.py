"""Usage: python -m benchmarks.ablation [MODEL...]

What each part of the neural engine adds, on sentences of ASSET validation that it was not tuned on. Given adapters, it
compares them, without guards. Each line is taken as one sentence, with no triage or built-in wording.
"""

import sys
from collections.abc import Callable, Sequence
from functools import cache

from benchmarks.inputs import asset
from plainly.neural.critic import Critic
from plainly.neural.engine import Judge, from_trees, screen
from plainly.neural.generator import Generator
from plainly.neural.levels import LEVELS, WEIGHTS
from plainly.tree_engine import TreeRewriter
from plainly_core.metrics.sari import Sari
from plainly_core.metrics.statistics import grade_level, mean_length, unchanged_share
from plainly_core.records import Candidate
from plainly_core.storage import BUNDLED_MODELS
from rerank import Reranker
from rerank.guards.entailment import Entailment
from rerank.guards.rules import violations

_LEVEL = LEVELS["medium"]
SOURCES, REFERENCES = (part[400:560] for part in asset())
UNGUARDED = Reranker({**WEIGHTS, "risk": 0}, clusters=0)


def report(name: str, system: Callable[[str], str]) -> None:
    outputs = list(map(system, SOURCES))
    grade, unchanged = grade_level(outputs), unchanged_share(SOURCES, outputs)
    sari, length = Sari().corpus(SOURCES, outputs, REFERENCES).sari, mean_length(outputs) / mean_length(SOURCES)
    print(f"| {name} | {sari:.2f} | {grade:.2f} | {length:.2f} | {unchanged:.0%} |", flush=True)


def pool(source: str, rewrites: Sequence[Candidate]) -> list[Candidate]:
    return screen(source, rewrites)[0]


def main(model: object, *, parts: bool) -> None:
    generator = Generator(str(model))
    generator.weakest = cache(generator.weakest)
    judge = Judge("medium", generator)
    groups = cache(lambda source: generator.generate(source, _LEVEL.for_sentence(source).requests))

    def guarded(candidates: Callable[[str], Sequence[Candidate]]) -> Callable[[str], str]:
        return lambda source: judge.choose(source, candidates(source)).text

    def rewrites(source: str, *, bans: bool = True) -> list[Candidate]:
        return [
            c
            for request, group in zip(_LEVEL.for_sentence(source).requests, groups(source), strict=True)
            if bans or not request.avoid
            for c in group
        ]

    def likeliest(source: str) -> str:
        return max((c for c in rewrites(source)), key=lambda c: c.score, default=Candidate(source)).text

    def decoded(source: str) -> list[Candidate]:
        texts = {source, *(candidate.text for candidate in rewrites(source))}
        return [candidate for candidate in pool(source, rewrites(source)) if candidate.text in texts]

    def by_rules(source: str) -> str:
        return UNGUARDED.rerank(
            source, [c for c in pool(source, rewrites(source)) if not violations(source, c.text, "medium")]
        ).text

    def siblings(source: str) -> list[Candidate]:
        return pool(source, generator.generate(source, _LEVEL.requests[:1], beam=len(_LEVEL.requests))[0])

    def with_trees(source: str) -> list[Candidate]:
        return [*pool(source, rewrites(source)), *from_trees(trees(source), _LEVEL.for_sentence(source).trees)]

    report("The first request alone", lambda source: (rewrites(source) or [Candidate(source)])[0].text)
    report("All requests, reranked", lambda source: UNGUARDED.rerank(source, rewrites(source)).text)
    if parts:
        report("All guards", guarded(lambda source: pool(source, rewrites(source))))
        trees = TreeRewriter("medium")
        report("All requests, the likeliest", likeliest)
        report("Rules, but no critic or entailment", by_rules)
        report("No recombination", guarded(decoded))
        report("No banned words", guarded(lambda source: pool(source, rewrites(source, bans=False))))
        report("With tree candidates", guarded(with_trees))
        report("One request, with the sibling penalty", guarded(siblings))


if __name__ == "__main__":
    # The variants share most of their candidates.
    risk = cache(lambda critic, source, text, risks=Critic.risks: risks(critic, source, [text])[0])
    Critic.risks = lambda critic, source, texts: [risk(critic, source, text) for text in texts]
    check = cache(Entailment.probabilities)
    Entailment.probabilities = lambda model, pairs: check(model, tuple(pairs))
    for folder in sys.argv[1:] or [BUNDLED_MODELS]:
        print(folder)
        main(folder, parts=not sys.argv[1:])
