"""The main job: the stages in order, and the result.

reviews -> sentences -> vectors -> topics, sentiment  ||  edits -> findings -> files
the slow half needs models, and saves a State         ||  the fast half needs only that
"""
