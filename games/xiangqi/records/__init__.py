"""Game records: reading them as players save them, and writing PGN."""

from .reading import SIZE_LIMIT, read_record
from .record import Record
from .writing import write_pgn

__all__ = ["SIZE_LIMIT", "Record", "read_record", "write_pgn"]
