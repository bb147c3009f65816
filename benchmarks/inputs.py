"""Real input, all from validation sets. What is slow to make is kept in runs/bench."""

from pathlib import Path
from typing import Any

from plainly.evaluation.named_sets import locate
from plainly_core.corpora.folder import data_folder
from plainly_core.files.textio import read_lines
from plainly_core.files.writing import write_lines
from plainly_core.metrics.references import read_references
from plainly_core.records import Candidate, Record, dump_record, iter_records

WORK = Path("runs/bench")
LISTS = 20


def asset() -> tuple[list[str], list[tuple[str, ...]]]:
    source, references = locate("asset-valid", data_folder())
    sources = read_lines(source)
    return sources, read_references(references, sources)


def prose() -> list[str]:
    """Hard sentences of official prose. Without that collection, ASSET's stand in."""
    path = data_folder() / "prose" / "valid.txt"
    return read_lines(path) if path.exists() else asset()[0]


def all_sentences() -> list[str]:
    sources, references = asset()
    return sources + [text for column in zip(*references, strict=True) for text in column]


def text_file(lines: list[str]) -> Path:
    write_lines(path := WORK / f"text.{len(lines)}", lines)
    return path


def bundled_bart() -> Any:
    from plainly.neural.adapter import Adapter
    from plainly.neural.bart import Bart
    from plainly.proposers import BUNDLED

    adapter = Adapter.load(BUNDLED).requires_grad_(False)
    return Bart(adapter, adapter.backbone)


def _likeliest_rewrites(bart: Any, source: str) -> Record:
    from plainly.neural.bart import TokenTree
    from plainly.neural.controls import features
    from plainly.neural.search import continue_greedily, departures

    tree = TokenTree(bart, bart.encode(source))
    branches = departures(tree, tree.begin(features([None])[0]), beam=100, floor=-100.0, penalty=1.0)
    whole = continue_greedily(tree, branches)
    return Record(source, tuple(Candidate(bart.decode(branch.whole(tree)), branch.score) for branch in whole))


def hundred_best() -> list[Record]:
    """Lists for the first sources, from the bundled neural model at beam 100."""
    path = WORK / "hundred-best.jsonl"
    if not path.exists():
        bart = bundled_bart()
        write_lines(path, (dump_record(_likeliest_rewrites(bart, source)) for source in asset()[0][:LISTS]))
    return list(iter_records(path))


def scorers() -> Path:
    """The paper's three scorers. The CNN is the bundled one."""
    from plainly_core.complexity.cnn import SentenceComplexity
    from plainly_core.language_models.ngram import train_ngram_model
    from rerank.paragraph_vectors import ParagraphVectors, train_doc2vec

    folder = WORK / "scorers"
    if not (folder / "simplicity.safetensors").exists():
        train_ngram_model(all_sentences(), folder / "fluency.klm")
        model = train_doc2vec(all_sentences())
        model.save(str(folder / "gensim"))
        ParagraphVectors.from_gensim(model).save(folder / "adequacy.safetensors")
        SentenceComplexity.load().save(folder / "simplicity.safetensors")
    return folder
