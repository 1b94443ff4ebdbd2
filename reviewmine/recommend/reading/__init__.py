"""From the reader's raw tables to ratings, items' details and pairs to predict."""
