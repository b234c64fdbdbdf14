"""What makes the images, fonts, sounds and levels of the engine and its games."""
