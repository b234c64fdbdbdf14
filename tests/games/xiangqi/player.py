"""A player at a xiangqi window, with a mouse and a keyboard."""

from engine.testing import click, drag, tap
from games.xiangqi import Match, Piece
from games.xiangqi.board.view import Board
from games.xiangqi.panel import wording
from games.xiangqi.play.program import Opponent
from games.xiangqi.play.table import Notice, Table
from plugins.movement import Transform
from plugins.net import Network
from plugins.ui import Menu, locate

# Red mates with doubled cannons on the centre file.
SHORT_MATE = ["h2e2", "h7e7", "e2e6", "e7e3", "b2b4", "a6a5", "b4e4"]


def spot(name, near="red"):
    """The pixel of a point such as `h2`. Red's left corner is at (76, 686)."""
    file, rank = "abcdefghi".index(name[0]), int(name[1])
    if near == "black":
        file, rank = 8 - file, 9 - rank
    return 76 + 68 * file, 686 - 68 * rank


class Player:
    def __init__(self, app):
        self.app, self.world = app, app.world
        app.checking = True
        app.step(0)

    def __getitem__(self, kind):
        return self.world.resource(kind)

    @property
    def match(self):
        return self[Match]

    @property
    def pieces(self):
        """Each piece's pixel, by its code."""
        return {piece.code: (at.x, at.y) for piece, at in self.world.query(Piece, Transform)}

    @property
    def headline(self):
        return wording.headline(*map(self.__getitem__, (Match, Board, Table, Network))).text

    @property
    def news(self):
        kinds = (Match, Board, Table, Network, Opponent, Notice)
        return wording.detail(*map(self.__getitem__, kinds)).text

    @property
    def dialog(self):
        return next((menu for menu in self.world.query(Menu) if menu.modal), None)

    @property
    def buttons(self):
        """The names of those that can be pressed."""
        widgets = (widget for menu in self.world.query(Menu) for widget in menu)
        return {each.name for each in widgets if each.visible and getattr(each, "enabled", False)}

    def spot(self, name):
        return spot(name, self[Table].near)

    def click(self, name):
        click(self.app, *self.spot(name))

    def move(self, *moves):
        for move in moves:
            self.click(move[:2])
            self.click(move[2:])

    def drag(self, move):
        drag(self.app, self.spot(move[:2]), self.spot(move[2:]))

    def press(self, *names):
        for name in names:
            assert name in self.buttons
            click(self.app, *locate(self.world, name))
        self.app.step()

    def key(self, *names):
        for name in names:
            tap(self.app, name)

    def type(self, field, text):
        """Replace what a text field holds."""
        self.press(field)
        self.dialog[field].value = ""
        self.app.input.write(str(text))
        self.app.step()

    def settle(self):
        """Let the pieces finish gliding."""
        self.app.step(15)
