import json
from dataclasses import dataclass, field
from itertools import product

import pytest
from pygame import Color, Rect, Vector2


@dataclass
class Box:
    content: object


@dataclass(eq=False)
class Cell:
    name: str
    near: list = field(default_factory=list)


@pytest.fixture
def written(app):
    def written(value):
        app.insert(Box(value))
        return app.state()["resources"]["Box"]["content"]

    return written


def test_cells_that_know_their_neighbours_are_written_once_each(written):
    cells = {(x, y): Cell(f"<{x} {y}>") for x, y in product(range(30), repeat=2)}
    for (x, y), cell in cells.items():
        places = (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)
        cell.near = [cells[place] for place in places if place in cells]
    text = json.dumps(written(cells))
    assert {text.count(cell.name) for cell in cells.values()} == {1}


def test_cells_that_are_keys_of_each_others_roads_stay_small(written):
    ring = [Cell(str(number)) for number in range(100)]
    for number, cell in enumerate(ring):
        cell.near = {ring[number - 1]: 1.5, ring[number - 99]: 2.5}
    assert [[*cell["near"].values()] for cell in written(ring)] == [[1.5, 2.5]] * 100


def test_a_long_chain_is_cut_off_and_does_not_overflow_the_stack(written):
    head = None
    for number in range(5000):
        head = Cell(str(number), [head])
    assert written(head)["near"][0]["name"] == "4998"


def test_an_object_outside_any_cycle_is_written_wherever_it_is(written):
    assert written([Cell("a")] * 2) == [{"name": "a", "near": []}] * 2


def test_keys_that_are_no_data_stay_apart_and_hold_no_address(written):
    stock = {Box: 1, Cell: 2, object(): 3, object(): 4}
    assert written(stock) == {"Box": 1, "Cell": 2, "#2": 3, "#3": 4}


def test_a_class_that_is_indexed_by_pairs_is_written_by_its_attributes(written):
    class Grid:
        def __init__(self):
            self.rows = [[1, 2]]

        def __len__(self):
            return 2

        def __getitem__(self, place):
            return self.rows[place[1]][place[0]]

    assert written(Grid()) == {"rows": [[1, 2]]}


def test_pygames_values_are_lists(written):
    values = Vector2(1, 2), Rect(1, 2, 3, 4), Color("red")
    assert written(values) == [[1, 2], [1, 2, 3, 4], [255, 0, 0, 255]]
