"""Courses in LaTeX: files, then expanded tokens, then a tree, then the blocks of a chapter."""
