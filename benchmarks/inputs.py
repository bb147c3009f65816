"""Real input, all from ASSET's validation set. What is slow to make is kept in runs/bench."""

from pathlib import Path

from plainly.evaluation.named_sets import locate
from plainly_core.corpora.folder import data_folder
from plainly_core.files.textio import read_lines, write_lines
from plainly_core.metrics.references import read_references
from plainly_core.records import Record, dump_record, iter_records

WORK = Path("runs/bench")
LISTS = 20


def asset() -> tuple[list[str], list[tuple[str, ...]]]:
    source, references = locate("asset-valid", data_folder())
    sources = read_lines(source)
    return sources, read_references(references, sources)


def all_sentences() -> list[str]:
    sources, references = asset()
    return sources + [text for column in zip(*references, strict=True) for text in column]


def text_file(lines: list[str]) -> Path:
    write_lines(path := WORK / f"text.{len(lines)}", lines)
    return path


def hundred_best() -> list[Record]:
    """Lists for the first sources, from the bundled neural model at beam 100."""
    path = WORK / "hundred-best.jsonl"
    if not path.exists():
        from plainly.neural.generator import Generator
        from plainly.neural.levels import LEVELS
        from plainly_core.storage import BUNDLED_MODELS

        generator, requests = Generator(BUNDLED_MODELS), LEVELS["medium"].requests[:1]
        records = (Record(s, tuple(generator.generate(s, requests, beam=100)[0])) for s in asset()[0][:LISTS])
        write_lines(path, map(dump_record, records))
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
