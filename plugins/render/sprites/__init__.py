"""From `Sprite` components to stamps."""
