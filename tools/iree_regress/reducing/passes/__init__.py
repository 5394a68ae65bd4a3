"""The edits that are tried. A pass only proposes; the verifier and the bug decide."""
