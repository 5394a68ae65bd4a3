"""A failure as a folder with a script, which needs IREE's programs and nothing of ours."""
