"""The GPU back end: it draws a `DrawList` as instanced quads, on OpenGL 3.3."""
