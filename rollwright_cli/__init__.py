"""The `rollwright` command, and the programs that use the API."""
