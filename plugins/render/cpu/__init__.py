"""The CPU back end: it draws a `DrawList` by blitting cached pygame surfaces."""
