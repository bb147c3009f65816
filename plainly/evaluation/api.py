"""`evaluate` from Python."""

from collections.abc import Iterable, Sequence
from typing import Any

from plainly_core.errors import PlainlyError
from plainly_core.metrics.sari import VARIANTS, Sari
from plainly_core.records import is_text


def _texts(given: Any, what: str) -> list[str]:
    texts: list[Any] = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [None]
    if not all(map(is_text, texts)):
        raise PlainlyError(f"{what} must be a list of strings")
    return texts


def evaluate(
    sources: Sequence[str],
    outputs: Sequence[str],
    references: Sequence[Sequence[str]],
    *,
    metrics: Sequence[str] = (),
    sari: str = "easse",
    fkgl: str = "words",
    device: str = "cpu",
) -> dict[str, Any]:
    """What `plainly evaluate --json` gives for one system, and in "sentences" the scores of each output.

    `references` holds a list for each reference file, as for sacreBLEU and EASSE: `references[k][i]` is for
    `sources[i]`. `metrics` may name "bleu", "bertscore" and "meaning".
    """
    from plainly.evaluation.metrics import FKGL, METRICS, Metrics
    from plainly.evaluation.scores import Yardstick, describe_outputs, sentence_rows

    sources = _texts(sources, "sources")
    outputs = _texts(outputs, "outputs")
    columns = [_texts(each, "each of references") for each in (references if isinstance(references, Iterable) else [])]
    if not (sources and columns) or any(len(each) != len(sources) for each in (outputs, *columns)):
        raise PlainlyError("outputs, and each list in references, must have one string for each source")
    names = _texts([metrics] if isinstance(metrics, str) else metrics, "metrics")
    for name, known in ((sari, VARIANTS), (fkgl, FKGL), *((name, METRICS) for name in names)):
        if name not in tuple(known):
            raise PlainlyError(f"expected one of {', '.join(known)}, not {name!r}")
    yardstick = Yardstick(sources, list(zip(*columns, strict=True)), Sari(sari), resamples=1000, seed=1)
    statistics = yardstick.statistics([outputs])
    totals, each = Metrics(names, device=device).score(yardstick, outputs)
    return {
        "variant": sari,
        "signature": yardstick.signature(),
        **yardstick.compare(statistics, 0)[0],
        **describe_outputs(sources, outputs, fkgl),
        **totals,
        "sentences": sentence_rows(yardstick, outputs, fkgl, each),
    }
