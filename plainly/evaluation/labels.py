"""Table 1 of Bingel and Søgaard, for any system's outputs."""

from collections.abc import Sequence

from plainly_core.errors import StrPath
from treelabel.corpus import Triple
from treelabel.evaluation import label_scores
from treelabel.examples import label
from treelabel.model import COMPRESS, TreeModel
from treelabel.parsing import Parser


def evaluate_labels(
    sources: Sequence[str],
    systems: Sequence[Sequence[str]],
    compressions: Sequence[str],
    headlines: Sequence[str] | None,
    model: StrPath | None,
) -> list[dict[str, dict[str, float]]]:
    """Label the sources' trees from the references and from each system's outputs, in the same way, and compare."""
    parser = Parser()
    table = TreeModel.load(model).table
    trees = list(parser.parse(sources))
    headlines = headlines or compressions
    gold = label(list(map(Triple, sources, compressions, headlines)), trees, parser, table, COMPRESS)
    scores = []
    for outputs in systems:
        # With no headline there is no telling whether a paraphrase is right, so none is counted.
        triples = [
            Triple(s, output, headline and output)
            for s, output, headline in zip(sources, outputs, headlines, strict=True)
        ]
        scores.append(label_scores(label(triples, trees, parser, table, COMPRESS), gold))
    return scores
