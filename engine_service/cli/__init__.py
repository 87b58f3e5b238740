"""The `rollwright` command."""
