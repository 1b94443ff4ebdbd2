"""The `scrape` job: from a product's link to a reviews.csv."""
