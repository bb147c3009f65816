"""Usage: propose.py MODEL SENTENCES [--level LEVEL] [--engine tree] [--critic FILE]

Print, as JSONL, the edits of each sentence that pass the rules. These are what the critic must learn to judge.
With --critic, only those that it is not yet sure of.
"""

import argparse
import json
from pathlib import Path

import torch
from prose import digest

from plainly.editing.glossary import Terms
from plainly.editing.levels import LEVELS
from plainly.editing.protected import protected_spans, touched
from plainly.editing.selection import distinct, objections
from plainly.proposers.neural import NeuralProposer
from plainly.proposers.tree import TreeProposer
from plainly.proposers.wording import WordingProposer
from plainly_core.english.sentences import quotations
from plainly_core.files.textio import iter_lines
from rerank.guards.critic import load_critic

_SAFE = 0.015
_HOPELESS = 0.35


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("model")
    parser.add_argument("sentences")
    parser.add_argument("--level", choices=LEVELS, default="medium")
    parser.add_argument("--engine", choices=["neural", "tree"], default="neural")
    parser.add_argument("--critic", type=Path)
    args = parser.parse_args()
    torch.set_num_threads(1)
    level = LEVELS[args.level]
    proposer = TreeProposer() if args.engine == "tree" else NeuralProposer(args.model)
    wording = WordingProposer()
    critic = load_critic(args.critic) if args.critic else None
    for sentence in filter(proposer.fits, iter_lines(args.sentences)):
        protected = protected_spans(sentence, quotations(sentence), Terms([]))
        proposals = [
            proposal
            for proposal in distinct(sentence, [*proposer(sentence, level), *wording(sentence, level)])
            if not touched(proposal.changes, protected) and not objections(sentence, [proposal], level)
        ]
        if critic:
            verdicts = critic.each(sentence, [proposal.changes for proposal in proposals])
            proposals = [p for p, verdict in zip(proposals, verdicts, strict=True) if _SAFE < verdict.wrong < _HOPELESS]
        edits = [{"changes": p.changes, "by": p.proposer, "confidence": p.confidence} for p in proposals]
        print(json.dumps({"digest": digest(sentence), "edits": edits}), flush=True)


if __name__ == "__main__":
    main()
