"""The commands: the only code that defines flags, prints or exits."""
