"""The logic behind the rules: which jobs a study has, their files, and how each is run."""
