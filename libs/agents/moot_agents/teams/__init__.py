"""A team is a folder. This package finds, reads and checks one."""
