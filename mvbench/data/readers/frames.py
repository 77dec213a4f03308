"""DataFrames, from the caller or from a Parquet file."""

import dataclasses
from pathlib import Path
from typing import Any

import numpy as np

from mvbench.data.matrices import ensure_room
from mvbench.data.options import FileOptions
from mvbench.data.readers.base import Frame, Source, library, stem
from mvbench.errors import InputError

COPIES = 3  # Arrow's table, pandas' frame and the final matrix


def is_frame(item: Any) -> bool:
    """Tell whether this is a DataFrame or a Series, without importing pandas."""
    return hasattr(item, "iloc")


def from_object(item: Any, name: str, where: str) -> Frame:
    """Return a DataFrame or a Series. A column of lists, such as an embedding, becomes several."""
    import pandas as pd

    frame = item.to_frame() if item.ndim == 1 else item
    if frame.empty:
        raise InputError(f"{where} is empty: its shape is {frame.shape}")
    for column in frame.columns[(frame.dtypes == "object").to_numpy()]:
        if isinstance(frame[column].iloc[0], np.ndarray | list):
            lists: list[Any] = [[] if cell is None else cell for cell in frame[column]]
            spread = pd.DataFrame(lists, index=frame.index).add_prefix(f"{column}_")
            frame = pd.concat([frame.drop(columns=column), spread], axis=1)
    return Frame(name=name, where=where, frame=frame)


def read_parquet(path: Path, options: FileOptions) -> list[Source]:
    """Return the table in a Parquet file, with the index that pandas saved in it."""
    with library("pyarrow.parquet", path).ParquetFile(path) as file:
        about = file.metadata
        stored = sum(about.row_group(k).total_byte_size for k in range(about.num_row_groups))
        ensure_room(COPIES * max(stored, 8 * about.num_rows * about.num_columns), str(path))
        frame = from_object(file.read().to_pandas(), stem(path), str(path))
    return [dataclasses.replace(frame, files=(path,))]
