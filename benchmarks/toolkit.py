"""The plugin's search and loss beside fairseq's own."""

from collections.abc import Iterator
from typing import Any

import torch

from benchmarks.inputs import WORK, all_sentences, asset, bundled_bart
from benchmarks.measure import Row, python, race
from plainly_core.english.tokens import tokens
from plainly_core.files.writing import write_lines

_BEAM = 100
_WORDS = 30_000


@torch.inference_mode()
def _real_steps(source: str, count: int) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
    """The log-probabilities and the scores so far in a diverse search with the bundled model."""

    from plainly.neural.bart import TokenTree
    from plainly.neural.controls import features
    from plainly_core.method.sibling import sibling_step

    bart = bundled_bart()
    tree = TokenTree(bart, bart.encode(source), anywhere=range(_WORDS))
    nodes = [tree.begin(features([None])[0])] * _BEAM
    history = torch.tensor([[0.0] + [-torch.inf] * (_BEAM - 1)])
    for step in range(count + 1):
        log_probs = tree.read(nodes)[None, :, :_WORDS].contiguous()
        if step:
            yield log_probs, history.unsqueeze(2)
        best = sibling_step(log_probs, history, _BEAM, 1.0)
        children = zip(best.parents[0].tolist(), best.tokens[0].tolist(), strict=True)
        nodes = [tree.add(nodes[parent], [token])[0] for parent, token in children]
        history = best.scores


def search() -> Iterator[Row]:
    from fairseq.data import Dictionary
    from fairseq.search import BeamSearch, DiverseSiblingsSearch

    from fairseq_plugins.search import SiblingSearch

    dictionary = Dictionary()
    for number in range(_WORDS - len(dictionary)):
        dictionary.add_symbol(str(number))
    strategies = [SiblingSearch(dictionary, 1.0), BeamSearch(dictionary), DiverseSiblingsSearch(dictionary, 1.0)]
    # The last one writes to its input, so each has a copy.
    steps = [
        [(log_probs.clone(), scores.clone()) for _ in strategies]
        for log_probs, scores in _real_steps(asset()[0][0], 15)
    ]
    sides = [lambda copies, n=n: strategies[n].step(1, *copies[n]) for n in range(len(strategies))]
    ours, plain, diverse = race(sides, steps, 5)
    yield Row("Sibling search, 15 steps", "fairseq's plain step", ours, plain)
    yield Row("Sibling search, 15 steps", "`--diversity-rate`", ours, diverse)


def _training_task() -> tuple[Any, Any]:
    from fairseq import options, tasks
    from fairseq.dataclass.utils import convert_namespace_to_omegaconf

    import fairseq_plugins  # noqa: F401 (registers the task)

    folder = WORK / "training"
    count = len(asset()[0])
    if not (folder / "weights").exists():
        texts = [" ".join(tokens(text)) for text in all_sentences()]
        write_lines(folder / "train.complex", texts[:count] * 10)
        write_lines(folder / "train.simple", texts[count:])
        languages = ["-s", "complex", "-t", "simple"]
        python("-m", "fairseq_cli.preprocess", *languages, "--trainpref", folder / "train", "--destdir", folder / "bin")
        python("-m", "plainly", "weights", folder / "train.simple", "-o", folder / "weights")
    flags = "--task simplification --arch lstm_kriz2019 --criterion complexity_weighted_cross_entropy --max-tokens 900"
    arguments = [str(folder / "bin"), *flags.split(), "--complexity-weights", str(folder / "weights")]
    settings = convert_namespace_to_omegaconf(options.parse_args_and_arch(options.get_training_parser(), arguments))
    return tasks.setup_task(settings.task), settings


def loss() -> Iterator[Row]:
    from fairseq.criterions.cross_entropy import CrossEntropyCriterion

    task, settings = _training_task()
    model = task.build_model(settings.model)
    criteria = [task.build_criterion(settings.criterion)]
    criteria.append(CrossEntropyCriterion(task, False))
    optimizer = torch.optim.Adam(model.parameters())
    batches = task.get_batch_iterator(task.dataset("train"), max_tokens=900).next_epoch_itr(shuffle=True)

    def step(criterion: Any, batch: Any) -> None:
        optimizer.zero_grad()
        criterion(model, batch)[0].backward()
        optimizer.step()

    ours, peer = race([lambda batch, c=c: step(c, batch) for c in criteria], [next(batches) for _ in range(3)], 4)
    yield Row("Weighted loss, 3 training steps", "fairseq's cross-entropy", ours, peer)
