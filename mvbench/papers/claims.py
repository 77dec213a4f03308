"""Each claim of the three papers, with a verdict computed from the stored runs."""

from mvbench.papers import PAPERS
from mvbench.papers.evidence import Experiments, Judgement, judge
from mvbench.report.page import document_files
from mvbench.report.render.blocks import Files, Heading, Paragraph, Prose, Table
from mvbench.report.wording import DECIMALS

TITLE = "The papers' claims"
_PREFACE = [
    "The papers' own numbers are missing from the texts that we have, so every number here is mvbench's.",
    "Each claim is split into checks by the rule printed with it. It holds if all of them pass, holds partly if "
    "at least half do, and otherwise fails; a claim about most cells holds or fails. It cannot be tested if no "
    "check could be made. A verdict covers only the datasets that ran: the gaps are named. Means are compared at "
    f"{DECIMALS} decimals, where a tie counts as best but not as better. The checks are not significance tests.",
]


def files(experiments: Experiments) -> Files:
    """Return claims.md and claims.html from the bundled experiments, by their configs' names. Any may be missing."""
    summary: list[Prose] = [Paragraph(text) for text in _PREFACE]
    details: list[Prose] = []
    for paper in PAPERS:
        judgements = [judge(claim, experiments) for claim in paper.CLAIMS]
        rows = [[f"{j.claim.key}: {j.claim.statement}", j.verdict, _tally(j)] for j in judgements]
        summary.append(Table(paper.TITLE, ["Claim", "Verdict", "Checks passed"], rows, left=3))
        details += [Heading(paper.TITLE), Paragraph(paper.PREFACE)]
        details += [block for judgement in judgements for block in _explained(judgement)]
    return document_files("claims", TITLE, summary + details)


def _tally(judgement: Judgement) -> str:
    tally = f"{judgement.passed} of {len(judgement.checks)}" if judgement.checks else "none made"
    return tally + (", with gaps" if judgement.checks and judgement.gaps else "")


def _explained(judgement: Judgement) -> list[Prose]:
    claim = judgement.claim
    blocks: list[Prose] = [
        Heading(f"Claim {claim.key}: {judgement.verdict}", 3),
        Paragraph(f"{claim.statement} Rule: {claim.rule}"),
    ]
    if judgement.gaps:
        blocks.append(Paragraph(f"Gaps: {'; '.join(dict.fromkeys(judgement.gaps))}."))
    if rows := [[name, c.what, "yes" if c.passed else "no", c.numbers] for name, c in judgement.checks]:
        blocks.append(Table("", ["Dataset", "Check", "Passed", "Numbers"], rows, left=4))
    return blocks
