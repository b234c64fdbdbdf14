"""From `Text` components to stamps."""
