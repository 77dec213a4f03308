"""What a name says: the patterns for headings, variables and IDs, all in one place."""

import functools
import re
from collections.abc import Callable, Sequence

from mvbench.data.values import is_padded

GLANCE = 200
"""The names or cells that an axis or a column is judged by."""

_SAMPLE = (
    "sample|subject|patient|participant|individual|specimen|animal|mouse|cell|barcode|case|obs|observation"
)
_FEATURE = "gene|probe|probeset|feature|protein|metabolite|transcript|peak|otu|asv|taxon|variable|symbol|term"
_MOLECULE = (
    "lipid|compound|peptide|mirna|cpg|snp|analyte|marker|antibody|taxa|taxonomy|cladename|ensembl|entrez"
)
_CLASS = "label|class|target"
_TRUTH = rf"(ground)?truth|gt|gnd|ytrue|truey|(true|real|actual|gt)({_CLASS})|({_CLASS})true"
_GROUP = "cluster|group|type|celltype|subtype|species|category|diagnosis|batch|leiden|louvain"
_CODE = "(label|code|num|number|idx|index|encoded)?"


@functools.lru_cache(2**17)
def _letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


def _matcher(pattern: str) -> Callable[[str], bool]:
    """Return a test of a whole name, whatever its letter case and punctuation."""
    compiled = re.compile(pattern)
    return lambda name: compiled.fullmatch(_letters(name)) is not None


# Headings of columns.
names_samples = _matcher(rf"({_SAMPLE})s?(id|name|no|number)?s?")
names_features = _matcher(
    rf"(hugo|hgnc|mgi|entrez|ensembl|external)?({_FEATURE}|{_MOLECULE})s?(id|name|symbol)?s?|idref|\w+elementref"
)
names_truth = _matcher(f"({_TRUTH})(e?s)?|true|actual")
names_classes = _matcher(f"({_CLASS}|{_TRUTH})(e?s)?{_CODE}")
names_class_row = _matcher("labels?|class")
names_groups = _matcher(f"(true)?({_GROUP}){_CODE}|seuratclusters")
names_one_class = re.compile(f"({_CLASS}|{_GROUP})[_.=].+", re.IGNORECASE).fullmatch  # as get_dummies writes
names_values = _matcher("values?|counts?|abundance|expression|intensity|measurement")
names_run = _matcher(r".*(pred|cluster).*|(run|seed|rep|repeat|trial)\d*")
names_locus = _matcher("chr(om|omosome)?|start|end")  # such a column mixes numbers and words
names_annotation = _matcher(
    r"chr(om|omosome)?|(chrom|tx)?(start|end|stop)|strand|pos(ition)?|(gene|transcript|effective)?length|width|gc"
    r"|(row|average)?(mz|mass|rt|retentiontime)(min)?|basemean|log2?(fc|foldchange)|pval(ue)?|padj|fdr|total|sum|mean"
)
is_placeholder = _matcher(rf"(x|v|f|g|q|pc|col|column|feat|var|dim|item|attr|emb|{_FEATURE})\d+|\d{{0,2}}")
_names_ids = _matcher(
    rf"(({_SAMPLE})s?(name|no|number)?|({_FEATURE})s?(name|symbol)?|name|index|idx|row|rowname|no|nr|idref)s?"
    r"|unnamed\d+|"
)
_is_run_together_id = _matcher(f"({_SAMPLE}|{_FEATURE})s?ids?")

# First cells of rows.
is_total = _matcher("(grand)?totals?|sum|mean|average|nofeature")  # the last opens HTSeq's totals
is_statistic = _matcher(r"sd|std|stde?v|sem?|median|min|max|count|n|ambiguous|toolowaqual|\w*align\w*")
says_unmeasured = re.compile(r"n[./][ad]\.?|(?-i:ND|nd)|missing|bdl|<.*|#.*[!?]", re.IGNORECASE).fullmatch

# Variables.
names_class_variable = _matcher(rf"({_CLASS}|{_TRUTH})(e?s)?{_CODE}|y|y0|tags?|lab|lbl|real")
names_views = _matcher("xs?|data|fea|features?|views?")
names_presence = _matcher(r"inds?|idx|index|indices|indicator|mask|present|observed|miss\w*|folds?|w|g|m|sn")
names_view_titles = _matcher(r".*(view|feaname).*")

_is_sample = _matcher(
    rf"({_SAMPLE}|donor|rep|replicate|s|gsm|[sed]rr)\d+[a-z]?\d*|(tcga|gtex)\w+|\w*[acgt]{{12,}}\d*|\w+\d\w*(bam|cel)"
)
_is_feature = _matcher(
    rf"({_FEATURE}|{_MOLECULE}|ilmn|hmdb|fbgn|wbgene)\d+|(ens[a-z]*[gtp]|[nx][mr]|cg|rs)\d{{5,}}\w*|\d+[a-z]?at"
    r"|[a-z]{3}(mir|let)\d\w*|chr[\dxy]\d{5,}|at\dg\d+"
)
_is_symbol = re.compile(r"[A-Z][A-Za-z]{1,6}\d{1,3}[A-Za-z]?\d?").fullmatch  # as TP53 and Cd8a
_SYMBOLS, _FAMILIES = 0.3, 20  # about half of all gene symbols hold a number, and they come in many families


def says_id(name: str) -> bool:
    """The heading is "id" or ends in that word, as "sample_id" and "SampleID" do and "lipid" does not."""
    if not name.lower().endswith(("id", "ids")):
        return False
    return bool(re.search(r"(^|[\W_])(?i:ids?)$|[a-z](ID|Id)s?$", name)) or _is_run_together_id(name)


def may_be_id(name: str) -> bool:
    """The heading is one that IDs often have."""
    return says_id(name) or _names_ids(name)


def template(name: str) -> str:
    """Return a name with "0" for each of its numbers, which is the same for "ctrl_1" and "ctrl_12"."""
    return re.sub(r"\d+", "0", name)


def sample_likeness(names: Sequence[str]) -> int:
    """Rate the names along an axis: 2 for surely samples, 1 for numbered like them, down to -2 for features."""
    names = names[:: max(len(names) // GLANCE, 1)]

    def share(test: Callable[[str], object]) -> float:
        return sum(bool(test(name)) for name in names) / max(len(names), 1)

    templates = set(map(template, names))
    if templates <= {"0", "0.0"}:  # years, wavelengths and column numbers say nothing
        return int(share(is_padded) > 0)
    if share(_is_sample) > 0.5:
        return 2
    if share(_is_feature) > 0.5:
        return -2
    if share(is_placeholder) > 0.5:
        return -1
    if share(lambda name: "0" in template(name)) == 1 and 2 * len(templates) <= len(names):
        return 1
    return -2 if share(_is_symbol) >= _SYMBOLS and len(templates) >= _FAMILIES else 0
