"""The resources that every world has."""
