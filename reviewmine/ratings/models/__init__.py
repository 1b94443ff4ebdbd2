"""The models: each is fitted on a `Lesson`, and gives a score for each row and class."""
