"""The query parameters of each route."""

from typing import Any

from pydantic import BaseModel, Field

from fastem.formats.registry import READABLE, WRITABLE


class Conversion(BaseModel, extra="forbid", populate_by_name=True):
    """A misspelt parameter is refused, since ignoring it would give a plausible but wrong answer."""

    to: str | None = Field(None, description=f"A format in place of JSON: {', '.join(WRITABLE)}.")


class Extraction(Conversion):
    entities: str = Field("auto", description="Whose entities to use: auto, given or predict.")
    types: str = Field("", description="Event types to keep, with commas between.")
    min_score: float = Field(0.0, ge=0, le=1, description="The lowest score of an event or a found entity.")
    domain: str | None = Field(None, description="The corpus to follow, for a model that depends on one.")

    def for_pipe(self, usual_domain: str | None) -> dict[str, Any]:
        types = [name.strip() for name in self.types.split(",") if name.strip()]
        as_sent = self.model_dump(include={"entities", "min_score"})
        return as_sent | {"types": types or None, "domain": self.domain or usual_domain}


class Upload(Extraction):
    format: str | None = Field(None, alias="from", description=f"One of {', '.join(READABLE)}.")
    encoding: str = Field("utf-8", pattern=r"^[\w-]+$", description="Of the files.")
    text_column: str | None = Field(None, description="In CSV or TSV. By default, text or abstract.")
    id_column: str | None = Field(None, description="In CSV or TSV. By default, id or pmid.")

    def for_read(self) -> dict[str, Any]:
        return self.model_dump(include={"format", "encoding", "text_column", "id_column"})
