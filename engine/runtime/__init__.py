"""The app: plugins, their schedule and the tick."""
