"""The parts of mark.py: whose work a file is, which answers it holds, and judging one."""
