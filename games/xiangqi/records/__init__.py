"""Game records: reading the formats that players have, and writing PGN."""

from .reading import SIZE_LIMIT, read_record
from .record import Record
from .tree import MoveTree
from .writing import write_pgn

__all__ = ["SIZE_LIMIT", "MoveTree", "Record", "read_record", "write_pgn"]
