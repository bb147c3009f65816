"""Usage: propose.py MODEL SENTENCES [LEVEL [ENGINE]]

Print, as JSONL, the edits of each sentence that pass the rules. These are what the critic must learn to judge.
"""

import json
import sys

import torch
from prose import digest

from plainly.editing.glossary import Terms
from plainly.editing.levels import LEVELS
from plainly.editing.protected import protected_spans, touched
from plainly.editing.selection import distinct, objections
from plainly.proposers.neural import NeuralProposer
from plainly.proposers.wording import WordingProposer
from plainly_core.english.sentences import quotations
from plainly_core.files.textio import iter_lines


def main(model: str, sentences: str, level_name: str = "medium", engine: str = "neural") -> None:
    torch.set_num_threads(1)
    level = LEVELS[level_name]
    if engine == "tree":
        from plainly.proposers.tree import TreeProposer

        proposer = TreeProposer()
    else:
        proposer = NeuralProposer(model)
    wording = WordingProposer()
    for sentence in filter(proposer.fits, iter_lines(sentences)):
        protected = protected_spans(sentence, quotations(sentence), Terms([]))
        edits = [
            {"changes": proposal.changes, "by": proposal.proposer, "confidence": proposal.confidence}
            for proposal in distinct(sentence, [*proposer(sentence, level), *wording(sentence, level)])
            if not touched(proposal.changes, protected) and not objections(sentence, [proposal], level)
        ]
        print(json.dumps({"digest": digest(sentence), "edits": edits}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
