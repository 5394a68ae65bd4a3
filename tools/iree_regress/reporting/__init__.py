"""Result files as a job summary and as a page."""
