"""The checks behind the exercises. Each has the name of the function that it checks."""
