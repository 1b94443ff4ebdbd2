"""From texts to sentences, topics, keywords and sentiment. Knows no files, HTML or terminal."""
