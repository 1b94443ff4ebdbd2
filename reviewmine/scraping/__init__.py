"""Amazon's pages: links, cookies, fetching, and reading reviews from markup.

This file imports nothing, so that requests and BeautifulSoup load only when they are needed.
"""
