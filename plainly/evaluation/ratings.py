"""From filled sheets to the papers' tables of human ratings (Kriz et al., Table 6; Bingel and Søgaard, Table 3)."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import fmean
from typing import Any

from plainly.evaluation.study import Study
from plainly_core.english.tokens import words
from plainly_core.errors import InputError, PlainlyError, StrPath
from plainly_core.files.tables import split_rows
from plainly_core.files.textio import iter_lines, parse_number
from plainly_core.metrics.significance import margin, paired_t_test

logger = logging.getLogger(__name__)

ALL = "all"
Means = dict[str, dict[str, float]]  # item, scale: the mean over its raters


def _read_sheet(path: StrPath, study: Study) -> Iterator[tuple[str, str, float]]:
    """Yield the id, the scale and the rating of each filled cell."""
    rows = split_rows(iter_lines(path), path)
    wanted = ["id", *study.scales]
    headers = ([cell.lower() for cell in cells] for _, cells in islice(rows, 10))
    header = next((cells for cells in headers if set(wanted) <= set(cells)), None)
    if header is None:
        raise InputError(path, f"expected a header with the columns {', '.join(wanted)}")
    if repeated := [column for column in wanted if header.count(column) > 1]:
        raise InputError(path, f"has two {repeated[0]} columns; give each rater a sheet of their own")
    seen: dict[str, int] = {}
    for number, cells in rows:
        if any(cells[len(header) :]):
            raise InputError(path, f"expected {len(header)} columns, found {len(cells)}", number)
        row = dict(zip(header, cells, strict=False))
        name = row.get("id", "").lower()
        if name not in study.items:
            raise InputError(path, f"the key has no id {name[:40]!r}. Is it this sheet's key?", number)
        if seen.setdefault(name, number) != number:
            raise InputError(path, f"{name} is already on line {seen[name]}; give each rater a sheet", number)
        for scale in filter(row.get, study.scales):
            if not 1 <= (rating := parse_number(row[scale], path, number, small=True)) <= 5:
                raise InputError(path, f"{scale} is rated from 1 to 5, not {row[scale]}", number)
            yield name, scale, rating


def read_means(paths: Sequence[StrPath], study: Study) -> Means:
    given: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        ratings = list(_read_sheet(path, study))
        expected = len(study.items) * len(study.scales)
        if len(ratings) < expected:
            logger.warning("%s: %d of its %d ratings are missing", path, expected - len(ratings), expected)
        for name, scale, rating in ratings:
            given[name][scale].append(rating)
    if not given:
        raise PlainlyError("the sheets hold no ratings")
    means = {name: {scale: fmean(values) for scale, values in scales.items()} for name, scales in given.items()}
    for scales in means.values():
        if len(scales) == len(study.scales):
            scales[ALL] = fmean(scales.values())
    return means


def summarise(study: Study, means: Means, baseline: str) -> list[dict[str, Any]]:
    """A row for each system. A sentence counts once however many rated it, since its ratings are not independent."""

    def rated(system: str) -> list[str]:
        return [name for name, item in study.items.items() if system in item.systems and name in means]

    def by_line(system: str, scale: str) -> dict[int, float]:
        return {study.items[name].line: means[name][scale] for name in rated(system) if scale in means[name]}

    rows = []
    for system in study.systems:
        lengths = [len(words(study.items[name].text)) for name in rated(system)]
        row: dict[str, Any] = {"system": system, "sentences": len(lengths), "length": fmean(lengths or [0])}
        for scale in (*study.scales, ALL):
            own = by_line(system, scale)
            base = by_line(baseline, scale)
            if own:
                row[scale] = {"mean": fmean(own.values()), "margin": margin(list(own.values()))}
                both = [line for line in own if line in base]
                if system != baseline and both:
                    row[scale]["p"] = paired_t_test([base[line] for line in both], [own[line] for line in both])
        rows.append(row)
    return rows


def by_length(study: Study, means: Means, width: int = 5) -> dict[str, list[dict[str, Any]]]:
    """For each scale, the mean rating of the outputs in each band of `width` words, whichever system wrote them."""
    bands: defaultdict[str, defaultdict[int, list[tuple[int, float]]]] = defaultdict(lambda: defaultdict(list))
    for name, scales in means.items():
        length = len(words(study.items[name].text))
        for scale, rating in scales.items():
            bands[scale][length // width].append((length, rating))
    columns = {
        scale: [list(zip(*band, strict=True)) for _, band in sorted(bands[scale].items())] for scale in study.scales
    }
    return {
        scale: [{"x": fmean(x), "y": fmean(y), "margin": margin(y), "label": f"{len(y)} outputs"} for x, y in found]
        for scale, found in columns.items()
    }
