"""The parsers and terminal output of jobs that have commands of their own."""
