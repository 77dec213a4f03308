"""Our baselines beside the range of scores that other papers print for the same dataset variant."""

import numpy as np
import pandas as pd

from mvbench.data import entry
from mvbench.experiment.config import yamlfile
from mvbench.machine import bundled
from mvbench.papers import PAPERS
from mvbench.papers.evidence import Excerpt, Experiments, Missing
from mvbench.report.page import document_files
from mvbench.report.render.blocks import Files, Heading, Paragraph, Prose, Table
from mvbench.report.wording import DECIMALS, listed, number

MARGIN = 0.05
TITLE = "Our baselines beside published scores"
_PREFACE = [
    "None of the published scores comes from the three papers that mvbench reproduces. They are other authors' "
    "results under their own scaling, tuning and NMI divisor, so a range shows what is plausible and is no target.",
    "Ours are tuned on the labels over at most 9 grid points. We do not know whether a source's BBCSport has "
    "raw or weighted terms. UCI-digit is absent, as no source is known to use our three views; so is any "
    "baseline for which we found no score.",
]
_HEADER = ["Method", "ACC", "Published", "Outside by", "ACC at defaults", "NMI", "Published", "Sources"]


def files(experiments: Experiments) -> Files:
    """Return published.md and published.html from the bundled experiments. Any may be missing."""
    published = pd.read_csv(bundled("datasets") / "published.csv", encoding="utf-8", dtype={"table": str})
    causes = yamlfile.read(bundled("datasets") / "published-notes.yaml") or {}
    tables, outliers, gaps = [], [], []
    for config, dataset, defaults in [(*table, paper.DEFAULTS) for paper in PAPERS for table in paper.TABLES]:
        try:
            baselines = Excerpt.find(experiments, config, dataset).results.outline.rows
        except Missing as gap:
            gaps.append(str(gap))
            continue
        title, rows = entry(dataset).title, []
        for row in baselines:
            printed = published[(published.dataset == dataset) & (published.method == row.method)]
            accs, nmis = (printed["mean"][printed.metric == metric] for metric in ("acc", "nmi"))
            if accs.empty:
                continue
            acc, nmi = (_ours(experiments, config, dataset, row.label, metric) for metric in ("acc", "nmi"))
            untuned = _ours(experiments, defaults, dataset, row.label, "acc")
            excess = round(acc - np.clip(acc, accs.min(), accs.max()), DECIMALS)
            outside, sources = f"{excess:+.3f}" if abs(excess) > 0 else "", ", ".join(printed.source.unique())
            scores = [number(acc), _span(accs), outside, number(untuned), number(nmi), _span(nmis)]
            rows.append([row.label, *scores, sources])
            if abs(excess) > MARGIN:
                cause = causes.get(dataset, {}).get(row.method, "Unexplained: no cause has been established.")
                outliers.append([title, row.label, outside, cause])
        tables.append(Table(f"{title} ({config})", _HEADER, rows))

    remarks = _PREFACE + [f"Not compared: {'; '.join(dict.fromkeys(gaps))}."] * bool(gaps)
    cited = [
        [source, listed(sorted(rows.table)), url]
        for (source, url), rows in published.groupby(["source", "url"])
    ]
    blocks: list[Prose] = [
        *map(Paragraph, remarks),
        *tables,
        Heading(f"ACC more than {MARGIN} outside the range"),
        Table("", ["Dataset", "Method", "By", "Cause"], outliers, left=4) if outliers else Paragraph("None."),
        Heading("Sources"),
        Table("", ["Source", "Tables", "Address"], cited, left=3),
    ]
    return document_files("published", TITLE, blocks)


def _ours(experiments: Experiments, config: str, dataset: str, label: str, metric: str) -> float:
    try:
        return Excerpt.find(experiments, config, dataset).mean(label, metric)
    except Missing:
        return np.nan


def _span(scores: pd.Series) -> str:
    return " to ".join(dict.fromkeys(map(number, (scores.min(), scores.max()))))
