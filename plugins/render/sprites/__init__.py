"""Loading the images that sprites show."""
