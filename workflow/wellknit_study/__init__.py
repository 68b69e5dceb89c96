"""The code behind the workflow's rules.

It is installed beside `wellknit`, because a workflow used as a module has no import path.
"""
