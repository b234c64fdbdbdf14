"""The panel's layout and colours."""

from pygame import Rect

from plugins.ui import Button, Menu, Row, TextField, Theme

from ..rules import Side

FAR_CARD = Rect(696, 20, 360, 60)
SHEET = Rect(696, 88, 360, 306)
CHAT_TOP, EXTRA_TOP, TOOLS_TOP = 212, 316, 359  # each takes room from the move list when shown
STEPS_TOP = 402
STATUS = Rect(696, 445, 360, 141)
BUTTONS_TOP = 594
NEAR_CARD = Rect(696, 680, 360, 60)
GAP = CORNER = 8
TOOLBAR_SCALE = 0.8

CARD = (41, 34, 31)
RAISED = (64, 53, 46)
GOLD = (232, 184, 104)
PLAIN = (241, 232, 217)
FAINT = (164, 149, 132)
ALARM = (255, 128, 108)
SIDE_COLORS = {Side.RED: (255, 150, 130), Side.BLACK: PLAIN}

THEME = Theme(
    panel=CARD,
    control=RAISED,
    accent=GOLD,
    text=PLAIN,
    faint=FAINT,
    veil=(14, 10, 8, 0),
    double_click=0.4,  # buttons replace each other in one place, as Rematch does Accept
)


def toolbar(top: float, *rows: Row | Button | TextField) -> Menu:
    """Return rows of small controls across the panel."""
    bar = Menu(*rows, x=SHEET.x, y=top, anchor=(0, 0), panel=False, modal=False)
    bar.width, bar.scale = SHEET.width / TOOLBAR_SCALE, TOOLBAR_SCALE
    return bar
