"""Results as tables, figures, statistics and pages. Nothing here writes to disk: files are returned by name.

matplotlib, Jinja2 and scipy.stats are imported only by the functions that need them.
"""

from mvbench.report.page import index_page, page_files
from mvbench.report.tables.collection import grid_text, table_files, table_text, title_of

__all__ = ["grid_text", "index_page", "page_files", "table_files", "table_text", "title_of"]
