"""The options that say how to read a user's files."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator


class FileOptions(BaseModel):
    """Each field is a keyword of `load_dataset`, a key of a config's dataset and a command-line option."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    id: str | None = Field(
        default=None,
        description="The column of sample IDs, by name or number from 1; 'none' pairs rows by position.",
    )
    labels: str | None = Field(
        default=None,
        description="The true classes: a column, variable, sheet or file (FILE:COLUMN); 'none' for none.",
    )
    missing: Literal["error", "drop", "impute", "keep"] = Field(
        default="error",
        description="Stop at missing values, drop their samples, impute means, or keep absent views.",
    )
    orientation: Literal["rows", "columns"] | None = Field(
        default=None,
        description="Whether samples are the rows or the columns, where the files do not show it.",
    )
    views: tuple[str, ...] | None = Field(
        default=None, description="The variables, sheets, modalities or layers to use, separated by commas."
    )
    ignore: tuple[str, ...] | None = Field(
        default=None, description="Columns, rows or variables to leave out, separated by commas."
    )
    header: int | None = Field(
        default=None,
        ge=0,
        description="The line that holds the column names, counted from 1; 0 if there is none.",
    )
    decimal: Literal[".", ","] | None = Field(
        default=None, description="The decimal mark, where a number such as 1,234 could be read either way."
    )
    encoding: str = Field(
        default="utf-8", description="The encoding of text files, such as cp1252 or utf-16."
    )

    @field_validator("views", "ignore", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        return tuple(part.strip() for part in value.split(",")) if isinstance(value, str) else value

    @field_validator("encoding")
    @classmethod
    def _known(cls, value: str) -> str:
        try:
            "".encode(value)
        except LookupError:
            raise ValueError("it is not an encoding; try utf-8, cp1252 or utf-16") from None
        return value

    @property
    def asked_labels(self) -> str | None:
        """The column, row, sheet or variable that `labels` names, if it names one."""
        return None if self.labels == "none" else self.labels
